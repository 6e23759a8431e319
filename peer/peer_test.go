package peer_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	promconfig "github.com/prometheus/common/config"
	"golang.org/x/time/rate"

	"github.com/oggexporter/ogg_exporter/goldengate/tablemap"
	"github.com/oggexporter/ogg_exporter/internal/trailwriter"
	"github.com/oggexporter/ogg_exporter/link"
	"github.com/oggexporter/ogg_exporter/link/linkstate"
	"github.com/oggexporter/ogg_exporter/peer"
	"github.com/oggexporter/ogg_exporter/trail"
	"github.com/oggexporter/ogg_exporter/trail/listing"
)

const rowValue = "ROWVALUE"

// exporter watches dirdat/ex of deployment ogg, which PUMP1 reads. It has CSNs 1 to 30.
type exporter struct {
	alone  bool
	prefix string
	index  *link.Index
	limit  *rate.Limiter
	url    string
}

func (e *exporter) HasPeers() bool { return !e.alone }

func (e *exporter) Host() linkstate.Host {
	sends := tablemap.Selection{Tables: []tablemap.Selected{{Name: tablemap.ParseName(`app."Odd.*"`)}}}
	return linkstate.Host{Audits: []linkstate.Audit{}, Deployments: []linkstate.Deployment{{ID: "id", Name: "ogg", Processes: []linkstate.Process{{Name: "PUMP1", Sends: sends}}}}}
}

func (e *exporter) Sent(s peer.Sender) link.Source {
	if s != (peer.Sender{DeploymentID: "id", Process: "PUMP1"}) {
		return nil
	}
	return e.index
}

func (e *exporter) Watched(deployment, name string) (string, *rate.Limiter, bool) {
	return e.prefix, e.limit, deployment == "ogg" && name == "dirdat/ex"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func start(t *testing.T) *exporter { return startWith(t, 30, 2000, 1) }

// startWith has each transaction change so many tables.
func startWith(t testing.TB, transactions int, fileSize int64, tables int) *exporter {
	e := &exporter{prefix: filepath.Join(t.TempDir(), "ex"), limit: rate.NewLimiter(rate.Inf, 1<<20)}
	w, err := trailwriter.Create(e.prefix, trailwriter.Options{MaxSize: fileSize, Created: time.Now()})
	must(t, err)
	var all []*trailwriter.Table
	for i := range tables {
		all = append(all, trailwriter.NewTable(fmt.Sprint("APP.ORDERS", i), "ID"))
	}
	for csn := 1; csn <= transactions; csn++ {
		for i, table := range all {
			_, err := w.Add(trailwriter.Record{
				Table: table, Part: trailwriter.PartOf(i, tables), Time: time.Now(), CSN: strconv.Itoa(csn), XID: "1.1.1",
				Fields: []trailwriter.Field{trailwriter.Text(0, rowValue)},
			})
			must(t, err)
		}
	}
	must(t, w.Close())
	e.index = link.NewIndex(link.Trail{Prefix: e.prefix, Newest: func() trail.Sequence { return w.Name().Sequence }, Sends: tablemap.Everything, Rate: e.limit})
	mux := http.NewServeMux()
	peer.NewServer(e).Register(mux)
	e.url = serve(t, mux)
	return e
}

func client(t testing.TB, address string) *peer.Client {
	c, err := peer.NewClient(address, promconfig.HTTPClientConfig{BasicAuth: &promconfig.BasicAuth{Username: "peer", Password: "secret"}, FollowRedirects: true})
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func TestPeerAnswersAsItsIndexDoes(t *testing.T) {
	e := start(t)
	host, err := client(t, e.url).Host(t.Context())
	must(t, err)
	if got, want := host.Deployments[0].Processes[0].Sends.Fingerprint(), e.Host().Deployments[0].Processes[0].Sends.Fingerprint(); got != want {
		t.Errorf("the rules arrive as %s, want %s", got, want)
	}
	remote := client(t, e.url).Source(peer.Sender{DeploymentID: "id", Process: "PUMP1"})
	ask := func(s link.Source) []any {
		extent, err := s.Cover(t.Context(), "1", 0)
		must(t, err)
		q := link.Query{Edition: extent.Edition, From: "5", To: "25", Limit: 10}
		sum, err := s.Sum(t.Context(), link.Query{Edition: q.Edition, From: q.From, To: q.To, Limit: 1 << 20})
		must(t, err)
		list, err := s.List(t.Context(), q)
		must(t, err)
		if sum.Count != 20 || len(list.Entries) != 10 || !list.Cut {
			t.Errorf("got %+v and %+v", sum, list)
		}
		return []any{extent, sum, list}
	}
	if diff := cmp.Diff(ask(e.index), ask(remote), cmpopts.IgnoreUnexported(link.Extent{}, link.List{}), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	if _, err := remote.Sum(t.Context(), link.Query{From: "5"}); !errors.Is(err, link.ErrChanged) {
		t.Errorf("an old edition gives %v", err)
	}
}

func fetch(t *testing.T, address string) (int, string) {
	response, err := http.Get(address)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(body)
}

func TestDoorIsNarrow(t *testing.T) {
	e := start(t)
	for path, want := range map[string]int{
		"/trails/ogg/dirdat/ex":             http.StatusOK,
		"/trails/ogg/dirdat/ex?sequence=2":  http.StatusOK,
		"/trails/ogg/dirdat/ex?sequence=99": http.StatusBadRequest,
		"/trails/ogg/dirdat/ex?sequence=x":  http.StatusBadRequest,
		"/trails/ogg/dirdat/ex000000000":    http.StatusNotFound,
		"/trails/ogg" + e.prefix:            http.StatusNotFound,
		"/trails/other/dirdat/ex":           http.StatusNotFound,
		"/api/peer/v2/host":                 http.StatusOK,
		"/api/peer/v2/sum?process=REP1":     http.StatusNotFound,
		"/api/peer/v2/list?deployment=id&process=PUMP1&reading=1&start=0&since=0+0&reach=0&limit=4097": http.StatusBadRequest,
	} {
		e.alone = false
		if code, body := fetch(t, e.url+path); code != want || strings.Contains(body, rowValue) {
			t.Errorf("%s gives %d, want %d and no row value: %s", path, code, want, body)
		}
		e.alone = true
		if code, _ := fetch(t, e.url+path); code != http.StatusForbidden {
			t.Errorf("with no peers, %s gives %d", path, code)
		}
	}
}

type counter struct{ first string }

func (c *counter) Transaction(tx listing.Transaction) error {
	if c.first == "" {
		c.first = string(tx.CSN)
	}
	return nil
}
func (*counter) Break(listing.Break) error { return nil }

func TestListingSkipsFilesBelowACSN(t *testing.T) {
	var got counter
	source := peer.Listing{Client: client(t, start(t).url+"/trails/ogg/dirdat/ex"), Narrowing: peer.Narrowing{CSN: "28"}}
	must(t, source.List(t.Context(), &got))
	if first, _ := strconv.Atoi(got.first); first <= 1 || first > 28 {
		t.Errorf("it begins at CSN %s", got.first)
	}
}

func TestListingLeavesOutLeftovers(t *testing.T) {
	e := start(t)
	monthAgo := time.Now().AddDate(0, -1, 0)
	leftover := trailwriter.NewFile(trailwriter.Format{}, 70, monthAgo)
	leftover.Add(trailwriter.Record{Table: trailwriter.NewTable("APP.OLD", "ID"), Time: monthAgo, CSN: "2", XID: "1.1.1"})
	leftover.Close()
	must(t, os.WriteFile(e.prefix+"000000070", leftover.Bytes(), 0o600))
	must(t, os.Chtimes(e.prefix+"000000070", monthAgo, monthAgo))
	if _, body := fetch(t, e.url+"/trails/ogg/dirdat/ex"); !strings.Contains(body, `{"transactions":30,"breaks":0}`) {
		t.Errorf("want the 30 transactions of the present trail, got %s", body)
	}
}

func TestListingsAreLimitedInNumberAndRate(t *testing.T) {
	e := start(t)
	e.limit = rate.NewLimiter(1, 1000)
	c := client(t, e.url+"/trails/ogg/dirdat/ex")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range 2 {
		body, err := c.Open(ctx, "", nil)
		must(t, err)
		defer body.Close()
	}
	_, err := c.Open(ctx, "", nil)
	wantError(t, err, "answered 429")
	if code, _ := fetch(t, e.url+"/api/peer/v2/host"); code != http.StatusOK {
		t.Errorf("meanwhile a peer gets %d", code)
	}
}

func TestReplyIsInput(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	text := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
	}
	for name, c := range map[string]struct {
		handler http.Handler
		want    string
	}{
		"a redirect":       {http.RedirectHandler(elsewhere, http.StatusFound), "redirects are not followed"},
		"another release":  {http.NotFoundHandler(), "another protocol"},
		"a login page":     {text("<html>"), "is not an exporter's"},
		"other JSON":       {text(`{"status":"ok"}`), "is not an exporter's"},
		"too long":         {text(strings.Repeat(" ", 33<<20)), "limit of 32 MiB"},
		"too many values":  {text(`{"deployments":[` + strings.Repeat("{},", 300_000) + "{}]}"), "more values than"},
		"a second command": {text(encoded(t, hostWith("P1\nDELETE EXTRACT *"))), "is not a group's name"},
		"escape codes": {http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "\x1b[2J", http.StatusInternalServerError)
		}), `500: "\x1b[2J"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := client(t, serve(t, c.handler)).Host(t.Context())
			wantError(t, err, c.want)
		})
	}
	source := answering(t, pageOf(t, 1, "5; rm")).Source(peer.Sender{})
	_, err := source.List(t.Context(), link.Query{Limit: 1})
	wantError(t, err, "no CSN or XID")
	_, err = source.List(t.Context(), link.Query{})
	wantError(t, err, "more transactions than")
}

func TestAddressHoldsNoCredentials(t *testing.T) {
	_, err := peer.NewClient("http://peer:1/secret@gg1:10471", promconfig.HTTPClientConfig{})
	wantError(t, err, "holds credentials")
}

func encoded(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

// pageOf has one transaction, whatever its head promises.
func pageOf(t *testing.T, promised int, csn trail.CSN) string {
	entry := link.Entry{Transaction: listing.Transaction{CSN: csn}, End: trail.Position{RBA: 100}}
	return fmt.Sprintf(`{"entries":%d,"cut":false}`+"\n%s\n", promised, encoded(t, entry))
}

func TestPageThatEndsEarlyIsNoShortList(t *testing.T) {
	list, err := answering(t, pageOf(t, 1, "5")).Source(pump).List(t.Context(), link.Query{Limit: 5})
	if must(t, err); len(list.Entries) != 1 || list.Entries[0].CSN != "5" {
		t.Errorf("a whole page gives %+v", list)
	}
	_, err = answering(t, pageOf(t, 2, "5")).Source(pump).List(t.Context(), link.Query{Limit: 5})
	wantError(t, err, "has 1 of 2 transactions")
}

func hostWith(process string) linkstate.Host {
	return linkstate.Host{Deployments: []linkstate.Deployment{{Processes: []linkstate.Process{{Name: process}}}}, Audits: []linkstate.Audit{{Complete: true}}}
}

func answering(t *testing.T, body string) *peer.Client {
	return client(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })))
}

func TestAbsentFieldIsNoEmptyAnswer(t *testing.T) {
	for _, body := range []string{`{}`, `null`, `{"count":0}`, `{"cut":false}`, `{"cut":false,"entries":null}`, `{"cut":true,"entries":0}`, `{"cut":false,"entries":1}` + "\n{}"} {
		source := answering(t, body).Source(peer.Sender{})
		_, err := source.Sum(t.Context(), link.Query{})
		wantError(t, err, "not an exporter's")
		_, err = source.List(t.Context(), link.Query{Limit: 5})
		wantError(t, err, "not an exporter's")
		_, err = source.Cover(t.Context(), "1", 0)
		wantError(t, err, "not an exporter's")
	}
	whole := encoded(t, hostWith("P1"))
	_, err := answering(t, whole).Host(t.Context())
	must(t, err)
	for _, field := range []string{"audits", "answering", "missing", "count", "keep_source", "partial", "account"} {
		_, err := answering(t, strings.Replace(whole, `"`+field+`"`, `"other"`, 1)).Host(t.Context())
		wantError(t, err, strconv.Quote(field))
	}
}

var pump = peer.Sender{DeploymentID: "id", Process: "PUMP1"}

func TestLongListComesInPages(t *testing.T) {
	e := startWith(t, 9000, 1<<30, 5)
	remote := client(t, e.url).Source(pump)
	extent := covered(t, remote)
	for name, c := range map[string]struct {
		query   link.Query
		entries int
		cut     bool
	}{
		"all":           {link.Query{Limit: 50_000}, 9000, false},
		"just all":      {link.Query{Limit: 9000}, 9000, false},
		"cut":           {link.Query{Limit: 8999}, 8999, true},
		"cut by tables": {link.Query{Limit: 50_000, MaxCounts: 30_000}, 6000, true},
	} {
		c.query.Edition = extent.Edition
		list, err := remote.List(t.Context(), c.query)
		must(t, err)
		if last := list.Entries[len(list.Entries)-1]; len(list.Entries) != c.entries || list.Cut != c.cut || string(last.CSN) != strconv.Itoa(c.entries) {
			t.Errorf("%s: got %d up to CSN %s, cut %t; want %d, %t", name, len(list.Entries), last.CSN, list.Cut, c.entries, c.cut)
		}
	}
}

func covered(t testing.TB, source link.Source) *link.Extent {
	for {
		extent, err := source.Cover(t.Context(), "1", 0)
		if must(t, err); extent.Complete {
			return extent
		}
	}
}

func TestListHasTransactionsOfOtherTablesOnlyIfAsked(t *testing.T) {
	e := start(t)
	sendsNone := tablemap.Selection{Tables: []tablemap.Selected{{Name: tablemap.ParseName("OTHER.*")}}}
	e.index = link.NewIndex(link.Trail{Prefix: e.prefix, Newest: func() trail.Sequence { return 99 }, Sends: func() tablemap.Selection { return sendsNone }, Rate: e.limit})
	remote := client(t, e.url).Source(pump)
	for all, want := range map[bool]int{false: 1, true: 26} {
		list, err := remote.List(t.Context(), link.Query{Edition: covered(t, remote).Edition, From: "5", Limit: 100, All: all})
		if must(t, err); len(list.Entries) != want {
			t.Errorf("with All %t it lists %d, want %d", all, len(list.Entries), want)
		}
	}
}
