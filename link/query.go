package link

import (
	"context"
	"errors"
	"slices"

	"github.com/oggexporter/ogg_exporter/trail"
	"github.com/oggexporter/ogg_exporter/trail/listing"
)

// Sum implements Source. It reads only the blocks in which the range begins or ends.
func (x *Index) Sum(ctx context.Context, q Query) (*Sum, error) {
	sum, _, err := x.sumByHour(ctx, q)
	return sum, err
}

func (x *Index) sumByHour(ctx context.Context, q Query) (*Sum, hours, error) {
	all, err := inTurn(ctx, x, func() (all block, err error) {
		overlapping, err := x.overlapping(&q)
		all.sum.Middle = middle(overlapping, &q)
		for i := 0; i < len(overlapping) && err == nil; i++ {
			b := overlapping[i]
			if b.sum.Count == 0 || b.within(&q) {
				all.sum.add(b.sum)
				all.hours.addAll(b.hours)
				continue
			}
			err = x.reread(b, func(e Entry) {
				if q.picks(&e) {
					all.count(e.Time, x.blocks.tables.sum(&e.Transaction))
				}
			})
		}
		return all, err
	})
	if err != nil {
		return nil, nil, err
	}
	return &all.sum, all.hours, nil
}

// List implements Source.
func (x *Index) List(ctx context.Context, q Query) (*List, error) {
	overlapping, err := inTurn(ctx, x, func() ([]block, error) {
		overlapping, err := x.overlapping(&q)
		return toList(overlapping, &q), err
	})
	list := &List{}
	for i := 0; i < len(overlapping) && err == nil && !list.Cut; i++ {
		var entries []Entry
		entries, err = inTurn(ctx, x, func() ([]Entry, error) { return x.entries(&overlapping[i], &q) })
		list.Extend(entries, q)
	}
	return list, err
}

// toList copies the blocks that a List reads. It stops once they are sure to overfill it, as a long trail has very many.
func toList(overlapping []*block, q *Query) (copies []block) {
	room := q.Limit
	for _, b := range overlapping {
		if q.All || b.sum.Count > 0 || !below(q.From, b.lowestCSN) {
			copies = append(copies, *b)
		}
		if b.within(q) {
			room -= int(b.sum.Count)
		}
		if room < 0 {
			break
		}
	}
	return copies
}

func (x *Index) entries(b *block, q *Query) (entries []Entry, err error) {
	if x.cursor == nil || q.Edition != x.edition {
		return nil, ErrChanged
	}
	err = x.reread(b, func(e Entry) {
		if !q.picks(&e) || len(entries) > q.Limit {
			return
		}
		e.Transaction = x.blocks.tables.narrow(e.Transaction)
		if q.All || len(e.Tables) > 0 || !below(q.From, e.CSN) {
			entries = append(entries, e)
		}
	})
	return entries, err
}

func (x *Index) overlapping(q *Query) (overlapping []*block, err error) {
	if x.cursor == nil || q.Edition != x.edition {
		return nil, ErrChanged
	}
	for i := range x.blocks.all {
		if b := &x.blocks.all[i]; b.overlaps(q) {
			overlapping = append(overlapping, b)
		}
	}
	return overlapping, nil
}

// middle is the start of a block with half of the range's blocks before it.
func middle(overlapping []*block, q *Query) trail.CSN {
	var starts []trail.CSN
	for _, b := range overlapping {
		if below(q.From, b.lowestCSN) {
			starts = append(starts, b.lowestCSN)
		}
	}
	if len(starts) == 0 {
		return ""
	}
	slices.SortFunc(starts, trail.CSN.Compare)
	return starts[len(starts)/2]
}

var errBlockEnds = errors.New("the block has been read")

// reread shows a block's transactions again. If the files hold others now, the Index is given up.
func (x *Index) reread(b *block, show func(Entry)) error {
	again := &rereading{tables: x.blocks.tables, left: b.transactions, show: show}
	if b.long != nil {
		again.left--
	}
	if err := x.readAgain(b.start, again); err != nil {
		return goneIsChanged(err)
	}
	if b.long != nil {
		again.take(*b.long)
	}
	if again.sum != b.sum {
		x.cursor = nil
		return ErrChanged
	}
	return nil
}

func (x *Index) readAgain(from trail.Bookmark, again *rereading) error {
	c, err := newCursor(x.files, from, again, &x.spent)
	again.survey = c.survey
	for done := (slice{}); err == nil && again.left > 0 && !done.complete; {
		done, err = c.read(x.buf, sliceBytes)
	}
	if errors.Is(err, errBlockEnds) {
		return nil
	}
	return err
}

// rereading is the listing.Sink for one block.
type rereading struct {
	survey *trail.Survey
	tables *tables
	left   int
	sum    Sum
	show   func(Entry)
}

func (r *rereading) Transaction(tx listing.Transaction) error {
	if tx.CSN == "" {
		return nil
	}
	r.take(Entry{tx, r.survey.Position()})
	r.left--
	if r.left == 0 {
		return errBlockEnds
	}
	return nil
}

func (r *rereading) take(e Entry) {
	r.sum.add(r.tables.sum(&e.Transaction))
	r.show(e)
}

func (*rereading) Break(listing.Break) error { return nil }
