package peer

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/oggexporter/ogg_exporter/internal/turns"
	"github.com/oggexporter/ogg_exporter/link"
	"github.com/oggexporter/ogg_exporter/link/linkstate"
)

const (
	maxQueries = 8
	// queryPatience is ample for a peer to take a page of a list.
	queryPatience = time.Second
	// queryTime bounds a query whose client would wait for ever.
	queryTime = 50 * time.Second
)

// Exporter is what a Server shows of its own daemon.
type Exporter interface {
	// HasPeers says whether anything is to be served.
	HasPeers() bool
	Host() linkstate.Host
	// Sent returns the trail that a sender reads, or nil.
	Sent(Sender) link.Source
	// Watched returns the prefix of a trail that is watched, and the limit on reading it for a listing.
	Watched(deployment, trail string) (prefix string, limit *rate.Limiter, found bool)
}

// Server answers peers.
type Server struct {
	exporter Exporter
	// Lists take turns of their own, so that a crowd of them does not hold up the audit of a sound link.
	queries, lists *shares
	listings       *turns.Turns
}

// NewServer returns a Server that answers only while the exporter has peers.
func NewServer(exporter Exporter) *Server {
	return &Server{exporter: exporter, queries: newShares(), lists: newShares(), listings: turns.New(maxListings, listingPatience)}
}

// Register adds its routes.
func (s *Server) Register(mux *http.ServeMux) {
	for path, handle := range map[string]http.Handler{
		hostPath:                          s.queries.limit(http.HandlerFunc(s.host)),
		extentPath:                        s.queries.limit(answer(s, cover, reply)),
		sumPath:                           s.queries.limit(answer(s, sum, reply)),
		listPath:                          s.lists.limit(answer(s, list, replyPage)),
		"/trails/{deployment}/{trail...}": s.listings.Limit(http.HandlerFunc(s.listing)),
	} {
		mux.HandleFunc("GET "+path, s.onlyWithPeers(handle))
	}
	mux.HandleFunc("GET "+olderPath, refuseOlder)
}

func (s *Server) onlyWithPeers(handler http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.exporter.HasPeers() {
			http.Error(w, "This exporter has no `peers` in its configuration, so it serves no listings.", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}
}

func (s *Server) host(w http.ResponseWriter, _ *http.Request) { reply(w, new(s.exporter.Host())) }

func cover(ctx context.Context, source link.Source, r request) (*link.Extent, error) {
	return source.Cover(ctx, r.From, r.reach)
}

func sum(ctx context.Context, source link.Source, r request) (*link.Sum, error) {
	return source.Sum(ctx, r.Query)
}

func list(ctx context.Context, source link.Source, r request) (*link.List, error) {
	return source.List(ctx, r.Query)
}

// answer serves one of link.Source's calls.
func answer[T link.Extent | link.Sum | link.List](s *Server, call func(context.Context, link.Source, request) (*T, error), send func(http.ResponseWriter, *T)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		source := s.exporter.Sent(senderIn(r.URL.Query()))
		if source == nil {
			http.Error(w, "It watches no such pump or path, or not its trail.", http.StatusNotFound)
			return
		}
		q, err := requestIn(r.URL.Query())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), queryTime)
		defer cancel()
		switch result, err := call(ctx, source, q); {
		case errors.Is(err, link.ErrChanged):
			http.Error(w, err.Error(), http.StatusConflict)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			send(w, result)
		}
	}
}

// reading is one JSON value of a reply.
type reading interface {
	linkstate.Host | link.Extent | link.Sum | pageHead | link.Entry
}

func reply[T reading](w http.ResponseWriter, result *T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // Only the client can fail, and it will know.
}
