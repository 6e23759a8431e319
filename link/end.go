// Package link audits a pump or path: it shows that each transaction in the trail that
// it reads is in the trail that it writes, once.
//
// Each end keeps an Index of its trail, with a sum for every few megabytes. The target's
// Auditor asks both for the sum over the same CSNs, and halves a range in which they differ
// until it is short enough to list. So a sound link costs a few requests for each poll.
package link

import (
	"context"
	"errors"
	"time"

	"github.com/oggexporter/ogg_exporter/link/linkstate"
	"github.com/oggexporter/ogg_exporter/trail"
	"github.com/oggexporter/ogg_exporter/trail/compare"
	"github.com/oggexporter/ogg_exporter/trail/listing"
)

// ErrChanged says that files have been purged or replaced since an Extent was given. Ask for another.
var ErrChanged = errors.New("the trail's files have changed during the comparison")

// Source is the sender's end of a link, on this host or at a peer.
type Source interface {
	// Cover has it index its trail from a CSN on, or with none its newest file, and as many earlier
	// files as fit in reach bytes. It says how far it has come.
	Cover(ctx context.Context, fromCSN trail.CSN, reach int64) (*Extent, error)
	Sum(context.Context, Query) (*Sum, error)
	List(context.Context, Query) (*List, error)
}

// Extent is what an Index has read.
type Extent struct {
	compare.Extent
	Edition Edition `json:"edition"`
	// Rules identifies the choice of tables that its sums are over.
	Rules string `json:"rules"`
	// Complete says that it has reached End, which is the end of the trail.
	Complete bool           `json:"complete"`
	End      trail.Position `json:"end"`
	// Oldest is the trail's oldest file, indexed or not.
	Oldest trail.Sequence `json:"oldest"`
	// FinalFile is the one in which Final starts.
	FinalFile trail.Sequence `json:"final_file"`
	// LastTime is the commit time of Last.
	LastTime time.Time          `json:"last_time,omitzero"`
	Rewinds  []linkstate.Rewind `json:"rewinds,omitempty"`
	// Compared says that it has met a table that is to arrive, and LeftOut has what may or may not.
	Compared bool                `json:"compared"`
	LeftOut  []linkstate.LeftOut `json:"left_out,omitempty"`
	// NotSent are the first of the tables that are not compared.
	NotSent []string `json:"not_sent,omitempty"`

	// lastFile is the path of End's file.
	lastFile string
	// withRows are the tables that it has had rows of.
	withRows []string
	// restarts are where its writer has left a restart marker.
	restarts []trail.Position
}

// hasOlderFiles says that the trail has files before those that are indexed.
func (e *Extent) hasOlderFiles() bool { return e.Oldest < e.Edition.Start }

// Edition tells whether an Index still holds what it held.
type Edition struct {
	// Reading changes when the trail is read anew, and Start is the first file.
	Reading uint64         `json:"reading,string"`
	Start   trail.Sequence `json:"start"`
}

// Query picks the transactions from one CSN up to, and without, another. An empty To is no bound.
type Query struct {
	Edition  Edition
	From, To trail.CSN
	// Since leaves out the transactions that end at or before a place.
	Since trail.Position
	// Limit is where a List is cut. So is MaxCounts, if set: the most counts of a table that its transactions may have.
	Limit, MaxCounts int
	// All also lists the transactions that have no table to compare. Those at From always are.
	All bool
}

func (q *Query) takes(csn trail.CSN) bool { return !below(csn, q.From) && q.reaches(csn) }

// reaches says that a CSN is not beyond the range.
func (q *Query) reaches(csn trail.CSN) bool { return q.To == "" || below(csn, q.To) }

func (q *Query) picks(e *Entry) bool { return q.takes(e.CSN) && e.End.Compare(q.Since) > 0 }

// Sum stands for some transactions, in any order. Equal sums are taken for equal transactions.
type Sum struct {
	Count uint64 `json:"count"`
	Hash  uint64 `json:"hash,string"`
	// Middle is a CSN at which to halve the range; empty if it is too short for that.
	Middle trail.CSN `json:"middle,omitempty"`
}

func (s *Sum) add(other Sum) {
	s.Count += other.Count
	s.Hash += other.Hash
}

// List is transactions in trail order, with only the tables that are compared.
type List struct {
	Entries []Entry
	// Cut says that there are more.
	Cut bool

	counts int
}

// Extend adds entries for as long as the Query has room for them. It always has for one.
func (l *List) Extend(entries []Entry, q Query) {
	for _, e := range entries {
		l.counts += len(e.Tables)
		tooWide := q.MaxCounts > 0 && l.counts > q.MaxCounts && len(l.Entries) > 0
		if l.Cut = tooWide || len(l.Entries) == q.Limit; l.Cut {
			return
		}
		l.Entries = append(l.Entries, e)
	}
}

// Entry is a listed transaction.
type Entry struct {
	listing.Transaction
	End trail.Position `json:"end"`
}

func (l *List) transactions() []listing.Transaction {
	all := make([]listing.Transaction, len(l.Entries))
	for i := range l.Entries {
		all[i] = l.Entries[i].Transaction
	}
	return all
}

func earlier(a, b trail.CSN) trail.CSN {
	if a == "" || b != "" && b.Before(a) {
		return b
	}
	return a
}

func later(a, b trail.CSN) trail.CSN {
	if a.Before(b) {
		return b
	}
	return a
}

func below(a, b trail.CSN) bool { return a.Before(b) }

// justAfter lies above a CSN and below every higher one.
func justAfter(csn trail.CSN) trail.CSN { return csn + ".1" }
