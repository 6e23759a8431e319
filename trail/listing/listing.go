// Package listing is a trail as a list of its whole transactions, with no row value.
// That is all that comparing two trails takes. docs/trail-format.md describes the stored form.
package listing

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/oggexporter/ogg_exporter/trail"
)

// Source is a trail or a listing of one.
type Source interface {
	List(context.Context, Sink) error
}

// Sink takes transactions and breaks in trail order. It may keep them.
type Sink interface {
	Transaction(Transaction) error
	Break(Break) error
}

// Transaction is a whole transaction.
type Transaction struct {
	CSN  trail.CSN `json:"csn"`
	XID  string    `json:"xid"`
	Time time.Time `json:"time,omitzero"`
	// Position is where it starts.
	trail.Position
	// Records is the sum over Tables.
	Records uint64 `json:"records"`
	Tables  Tables `json:"tables"`
	// Truncates names the table of each of those records that is a truncate.
	Truncates []string `json:"truncates,omitempty"`
}

// Clone returns a copy with memory of its own. One that is listed shares some with its neighbours, and holds on to it all.
func (t Transaction) Clone() Transaction {
	t.CSN = t.CSN.Clone()
	t.XID = strings.Clone(t.XID)
	t.Tables = slices.Clone(t.Tables)
	return t
}

// ID names it.
func (t *Transaction) ID() ID { return ID{t.CSN, t.XID} }

// Only returns it with just the tables that keep accepts. Rows of an unknown table may be of any, and stay.
func (t Transaction) Only(keep func(table string) bool) Transaction {
	all := t.Tables
	t.Tables = nil
	t.Records = 0
	for _, counted := range all {
		if counted.Table == trail.UnknownTable || keep(counted.Table) {
			t.Tables = append(t.Tables, counted)
			t.Records += counted.Records
		}
	}
	return t
}

// ID is how a transaction is known in every trail that it passes through.
type ID struct {
	CSN trail.CSN `json:"csn"`
	XID string    `json:"xid,omitempty"`
}

// Clone is like a Transaction's.
func (id ID) Clone() ID { return ID{id.CSN.Clone(), strings.Clone(id.XID)} }

// Tables is a transaction's records by table, in no order. In JSON it is an object.
type Tables []trail.TableRecords

// Of returns the records of one table.
func (t Tables) Of(table string) uint64 {
	for _, counted := range t {
		if counted.Table == table {
			return counted.Records
		}
	}
	return 0
}

// Equal says whether both have the same records of each table. A copy in an older format has lost the tables' catalogs.
func (t Tables) Equal(other Tables) bool {
	return slices.Equal(t, other) || maps.Equal(t.WithoutCatalogs(), other.WithoutCatalogs())
}

// WithoutCatalogs has the records by schema and table.
func (t Tables) WithoutCatalogs() map[string]uint64 {
	records := make(map[string]uint64, len(t))
	for _, counted := range t {
		records[trail.WithoutCatalog(counted.Table)] += counted.Records
	}
	return records
}

// Sort puts them in the order of names. Equal is much quicker for two in the same order.
func (t Tables) Sort() {
	slices.SortFunc(t, func(a, b trail.TableRecords) int { return cmp.Compare(a.Table, b.Table) })
}

// Sorted returns a copy in that order.
func (t Tables) Sorted() Tables {
	sorted := slices.Clone(t)
	sorted.Sort()
	return sorted
}

// MarshalJSON implements json.Marshaler.
func (t Tables) MarshalJSON() ([]byte, error) {
	byName := make(map[string]uint64, len(t))
	for _, counted := range t {
		byName[counted.Table] = counted.Records
	}
	return json.Marshal(byName)
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tables) UnmarshalJSON(text []byte) error {
	var byName map[string]uint64
	if err := json.Unmarshal(text, &byName); err != nil {
		return err
	}
	var tables Tables
	for name, records := range byName {
		tables = append(tables, trail.TableRecords{Table: name, Records: records})
	}
	tables.Sort()
	*t = tables
	return nil
}

// Break is a stretch of a trail that could not be read. It may have held any transactions.
type Break struct {
	// Kind is "missing", "damaged" or "unsupported".
	Kind string `json:"break"`
	// Position is where it starts.
	trail.Position
	Cause string `json:"cause"`
	// Broken is the transaction that it has cut off, as far as that was read; nil with none. It is not stored.
	Broken *Transaction `json:"-"`
}

// NewSurvey returns a Survey that lists what it reads. Every comparison of two trails reads them by it.
func NewSurvey(sink Sink) *trail.Survey { return newSurvey(&copier{sink: sink}) }

// NewLendingSurvey is NewSurvey for a Sink that does not keep Tables, which then need no copy.
func NewLendingSurvey(sink Sink) *trail.Survey { return newSurvey(&copier{sink: sink, lends: true}) }

func newSurvey(c *copier) *trail.Survey {
	s := &trail.Survey{Strict: true, MaxDamage: 1, CountTables: true}
	s.Commit = c.commit
	VisitBreaks(s, c.sink.Break)
	return s
}

// VisitBreaks has a Survey show its breaks.
func VisitBreaks(s *trail.Survey, show func(Break) error) {
	s.Damage = func(d *trail.Damage) error { return show(Damaged(d).cutting(s.Open())) }
	s.Gap = func(gap trail.Gap) error {
		return show(Break{Kind: "missing", Position: trail.Position{Sequence: gap.First}, Cause: gap.String()})
	}
	s.Unsupported = func(u trail.Unsupported) error {
		return show(Break{Kind: "unsupported", Position: s.Position(), Cause: fmt.Sprintf("sequence %d is in an %s", s.File().Sequence, u.Cause)})
	}
}

// Damaged is the break that some damage makes.
func Damaged(d *trail.Damage) Break {
	return Break{Kind: "damaged", Position: d.Start, Cause: fmt.Sprintf("sequence %d has %v", d.Start.Sequence, d)}
}

// TailBreak is the break that a Survey has met at the end of its file; nil with none.
func TailBreak(s *trail.Survey) *Break {
	tail := s.TailDamage()
	if tail == nil {
		return nil
	}
	return new(Damaged(tail).cutting(s.Open()))
}

func (b Break) cutting(open *trail.Transaction) Break {
	if open != nil {
		b.Broken = &Transaction{
			CSN: trail.CSN(trail.Text(string(open.CSN()))), XID: trail.Text(open.XID()), Time: open.Time(),
			Position: open.Start, Records: open.Records, Tables: slices.Clone(open.Tables),
		}
	}
	return b
}
