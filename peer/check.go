package peer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/oggexporter/ogg_exporter/ledger/ledgerstate"
	"github.com/oggexporter/ogg_exporter/link"
	"github.com/oggexporter/ogg_exporter/link/linkstate"
)

const (
	// maxValues bounds the memory that a reply decodes to, which its size alone does not.
	maxValues      = 1 << 20
	maxObjects     = 200_000
	maxDeployments = 100
	maxProcesses   = 10_000
	maxSenders     = 500
	maxLosses      = 1000
)

// A name or a CSN from a peer comes to stand in commands, so it may not carry a second one.
var (
	groupName = regexp.MustCompile(`^[\pL\pN_$#.-]{1,64}$`)
	csnOrXID  = regexp.MustCompile(`^[\w/:.-]{0,128}$`)
)

func readBounded(body io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(body, maxReply+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxReply:
		return nil, fmt.Errorf("it is longer than the limit of %d MiB", maxReply>>20)
	case bytes.Count(text, []byte(",")) > maxValues || bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("null")) > maxObjects:
		return nil, errors.New("it holds more values than an exporter sends")
	}
	return text, nil
}

// absentFrom names a field that an exporter would have sent, had it meant what a reply has decoded to. It is empty with none.
// Without this, `{}` would pass for a sum of no transactions, or an audit that has found nothing.
func absentFrom[T reading](reply []byte, decoded *T) string {
	full, _ := json.Marshal(decoded) // it has just been JSON
	return absentField(bytes.TrimSpace(reply), full)
}

func absentField(got, want json.RawMessage) string {
	var gotFields, wantFields map[string]json.RawMessage
	var gotItems, wantItems []json.RawMessage
	switch {
	case bytes.Equal(got, want):
	case json.Unmarshal(want, &wantFields) == nil:
		_ = json.Unmarshal(got, &gotFields) // null then lacks every field
		for _, name := range slices.Sorted(maps.Keys(wantFields)) {
			if field := gotFields[name]; field == nil || string(field) == "null" && string(wantFields[name]) != "null" {
				return name
			}
			if inner := absentField(gotFields[name], wantFields[name]); inner != "" {
				return inner
			}
		}
	case json.Unmarshal(want, &wantItems) == nil && json.Unmarshal(got, &gotItems) == nil:
		for i := range min(len(gotItems), len(wantItems)) {
			if inner := absentField(gotItems[i], wantItems[i]); inner != "" {
				return inner
			}
		}
	}
	return ""
}

func checkHost(host *linkstate.Host) error {
	if host.Deployments == nil || host.Audits == nil {
		return errors.New("it is not an exporter's")
	}
	var entries, senders int
	for _, d := range host.Deployments {
		entries += len(d.Processes) + len(d.Trails)
		for _, p := range d.Processes {
			if !groupName.MatchString(p.Name) || p.PathName != "" && !groupName.MatchString(p.PathName) {
				return fmt.Errorf("%.80q is not a group's name", p.Name)
			}
			senders += len(p.Writes)
		}
	}
	if len(host.Deployments) > maxDeployments || entries > maxProcesses || senders > maxSenders {
		return fmt.Errorf("it has more than the limit of %d deployments, %d processes and trails, or %d written trails", maxDeployments, maxProcesses, maxSenders)
	}
	return checkLosses(host.Losses)
}

// checkLosses matters more than the rest, since they are stored.
func checkLosses(losses []ledgerstate.Loss) error {
	if len(losses) > maxLosses {
		return fmt.Errorf("it has more than the limit of %d losses", maxLosses)
	}
	for _, l := range losses {
		if l.Kind != ledgerstate.Missing || l.Link == nil || len(l.Parts) != 1 || !groupName.MatchString(l.Process) {
			return errors.New("it has a loss that is not a link's")
		}
		if err := checkNames(l.ID, string(l.Parts[0].FirstCSN), string(l.Parts[0].LastCSN), l.Parts[0].FirstXID); err != nil {
			return err
		}
	}
	return nil
}

func checkExtent(extent *link.Extent) error {
	if extent.Rules == "" {
		return errors.New("the peer's reply is not an exporter's")
	}
	return checkNames(string(extent.First.CSN), extent.First.XID, string(extent.Last.CSN), extent.Last.XID, string(extent.Final.CSN), extent.Final.XID)
}

func checkList(list *link.List, q link.Query) error {
	if len(list.Entries) > q.Limit {
		return errors.New("the peer has listed more transactions than were asked for")
	}
	if list.Cut && len(list.Entries) == 0 && q.Limit > 0 {
		return errors.New("the peer's reply is not an exporter's")
	}
	for _, e := range list.Entries {
		if err := checkNames(string(e.CSN), e.XID); err != nil {
			return err
		}
		if e.End.Compare(q.Since) <= 0 {
			return errors.New("the peer has listed transactions out of order")
		}
		q.Since = e.End
	}
	return nil
}

func checkNames(names ...string) error {
	for _, name := range names {
		if !csnOrXID.MatchString(name) {
			return fmt.Errorf("the peer has sent %.80q, which is no CSN or XID", name)
		}
	}
	return nil
}
