package link

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/oggexporter/ogg_exporter/goldengate/tablemap"
	"github.com/oggexporter/ogg_exporter/link/linkstate"
	"github.com/oggexporter/ogg_exporter/trail"
	"github.com/oggexporter/ogg_exporter/trail/listing"
)

const (
	// maxTables bounds the names that are remembered, and maxNotSent those that a printed command leaves out.
	maxTables  = 100_000
	maxNotSent = 200
)

// tables are those that an Index has met, and what the sender does with each.
type tables struct {
	sends tablemap.Selection
	// received says that the names are those of the trail that the sender writes.
	received bool
	known    map[string]*table
	// recent spares most lookups in known. It is indexed by endOf a name.
	recent [256]*table
	// defined are those that a file has defined since the last commit.
	defined  []string
	compared bool
	notSent  []string
	// withRows only grows, so an Extent can share it.
	withRows []string
	// unsure has some of the tables that may or may not arrive, by the reason.
	unsure map[string][]string
}

type table struct {
	name string
	// hash is 0 for a table that is not compared.
	hash uint64
	// firstCSN is where the trail first has it.
	firstCSN trail.CSN
	hasRows  bool
}

func newTables(sends tablemap.Selection, received bool) *tables {
	return &tables{sends: sends, received: received, known: map[string]*table{}, unsure: map[string][]string{}}
}

func (t *tables) meet(name string, csn trail.CSN) *table {
	if known := t.find(name); known != nil {
		return known
	}
	return t.meetFirst(name, csn)
}

// find returns nil for a table that it has not met.
func (t *tables) find(name string) *table {
	recent := &t.recent[endOf(name)]
	if *recent == nil || (*recent).name != name {
		*recent = t.known[name]
	}
	return *recent
}

// endOf hashes a name's length and last letters, in which the tables of a schema mostly differ.
func endOf(name string) uint8 {
	n := len(name)
	if n < 3 {
		return 0
	}
	return uint8(n)*7 + name[n-3]*101 + name[n-2]*31 + name[n-1]
}

func (t *tables) meetFirst(name string, csn trail.CSN) *table {
	met := &table{name: name, firstCSN: csn.Clone()}
	switch t.passage(name) {
	case tablemap.Sent:
		met.hash = xxhash.Sum64String(trail.WithoutCatalog(name)) | 1
		t.compared = true
	case tablemap.Unsure:
		t.noteUnsure(name)
	}
	if met.hash == 0 && len(t.notSent) < maxNotSent {
		t.notSent = append(t.notSent, name)
	}
	if len(t.known) < maxTables {
		t.known[name] = met
	}
	return met
}

func (t *tables) passage(name string) tablemap.Passage {
	switch {
	case name == trail.UnknownTable:
		return tablemap.Sent
	case t.received:
		return t.sends.OfArrived(name)
	}
	return t.sends.Of(name)
}

func (t *tables) noteUnsure(name string) {
	const shown = 4
	if tablemap.IsHeartbeat(name) { // GoldenGate's own, and no data of the site's
		return
	}
	if why := t.sends.Why(name); len(t.unsure[why]) < shown {
		t.unsure[why] = append(t.unsure[why], name)
	}
}

func (t *tables) define(table *trail.Table) {
	if name := trail.Text(table.Name); t.known[name] == nil && len(t.defined) < maxTables {
		t.defined = append(t.defined, name)
	}
}

// settleDefinitions dates the tables that have been defined, since a definition comes with a table's first row.
func (t *tables) settleDefinitions(csn trail.CSN) {
	for _, name := range t.defined {
		t.meet(name, csn)
	}
	t.defined = t.defined[:0]
}

// had says that the trail had a table by the time of a CSN.
func (t *tables) had(name string, csn trail.CSN) bool {
	known := cmp.Or(t.known[name], t.known[trail.WithoutCatalog(name)])
	return known != nil && !below(csn, known.firstCSN)
}

// sum is zero for a transaction with no table to compare. Peers must agree on it, so it is part of their protocol.
func (t *tables) sum(tx *listing.Transaction) Sum {
	var records uint64
	for _, counted := range tx.Tables {
		met := t.meet(counted.Table, tx.CSN)
		if !met.hasRows {
			t.noteRows(met)
		}
		records += met.hash * counted.Records
	}
	return sumOf([]byte(tx.CSN), []byte(tx.XID), records)
}

// sumIfKnown is sum for a transaction that has nothing new: no table, and no table's first rows.
func (t *tables) sumIfKnown(tx *trail.Transaction) (sum Sum, known bool) {
	var records uint64
	for _, counted := range tx.Tables {
		met := t.find(counted.Table)
		if met == nil || !met.hasRows {
			return Sum{}, false
		}
		records += met.hash * counted.Records
	}
	csn, xid := tx.RawID()
	return sumOf(csn, xid, records), len(t.defined) == 0
}

func sumOf(csn, xid []byte, records uint64) Sum {
	if records == 0 {
		return Sum{}
	}
	// The product ties the records to this transaction, so that moving one to another changes the sum.
	id := xxhash.Sum64(csn) ^ bits.RotateLeft64(xxhash.Sum64(xid), 32)
	high, low := bits.Mul64(id|1, records)
	return Sum{Count: 1, Hash: high ^ low}
}

func (t *tables) noteRows(met *table) {
	met.hasRows = true
	if met.name != trail.DDLTable && met.name != trail.UnknownTable && len(t.withRows) < maxTables {
		t.withRows = append(t.withRows, met.name)
	}
}

// narrow leaves the tables that are compared, in the order in which a peer's come.
func (t *tables) narrow(tx listing.Transaction) listing.Transaction {
	narrowed := tx.Only(func(name string) bool { return t.meet(name, tx.CSN).hash != 0 })
	narrowed.Tables.Sort()
	return narrowed
}

func (t *tables) leftOut() (all []linkstate.LeftOut) {
	for _, why := range slices.Sorted(maps.Keys(t.unsure)) {
		all = append(all, linkstate.LeftOut{What: arrivalOf(t.unsure[why]), Why: why})
	}
	return all
}

func arrivalOf(tables []string) string {
	const shown = 3
	what := "the arrival of " + strings.Join(tables[:min(len(tables), shown)], ", ")
	if len(tables) > shown {
		what += " and more"
	}
	return what
}
