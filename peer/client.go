package peer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	promconfig "github.com/prometheus/common/config"

	"github.com/oggexporter/ogg_exporter/config"
	"github.com/oggexporter/ogg_exporter/internal/quote"
	"github.com/oggexporter/ogg_exporter/link"
	"github.com/oggexporter/ogg_exporter/link/linkstate"
	"github.com/oggexporter/ogg_exporter/trail"
)

// maxReply fits the description of the largest host.
const maxReply = 32 << 20

// Client reads from one running exporter.
type Client struct {
	url  *url.URL
	http *http.Client
}

// NewClient returns a Client whose credentials go to this address alone.
func NewClient(address string, settings promconfig.HTTPClientConfig) (*Client, error) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, errors.New("want an address such as http://gg1.example.com:10471")
	case strings.Contains(address, "@"): // a / or # in the password makes it pass for a host and a path
		return nil, errors.New("the address holds credentials; give them as basic_auth")
	}
	settings.FollowRedirects = false
	client, err := config.NewHTTPClient(settings)
	return &Client{url: parsed, http: client}, err
}

// Name is the address without its scheme.
func (c *Client) Name() string { return c.url.Host + strings.TrimSuffix(c.url.EscapedPath(), "/") }

// Close ends its idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Open returns the body of a successful reply. The caller bounds its size.
func (c *Client) Open(ctx context.Context, path string, query url.Values) (io.ReadCloser, error) {
	address := c.url.JoinPath(path)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s did not answer: %w", c.url.Host, failed.Err)
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		return nil, c.refusal(response)
	}
	return response.Body, nil
}

func (c *Client) refusal(response *http.Response) error {
	const mostSaid = 200
	said, _ := io.ReadAll(io.LimitReader(response.Body, mostSaid))
	why := quote.Text(strings.TrimSpace(string(said)))
	switch code := response.StatusCode; {
	case code == http.StatusConflict:
		return link.ErrChanged
	case code == http.StatusUnauthorized:
		why = "it wants credentials, or has refused them"
	case code >= 300 && code < 400:
		why = "redirects are not followed, to keep credentials on one host; give the final address"
	case code == http.StatusNotFound && strings.HasPrefix(why, "404"):
		return fmt.Errorf("%s answered %d: %w", c.url.Host, code, errOtherProtocol)
	}
	return fmt.Errorf("%s answered %d: %s", c.url.Host, response.StatusCode, why)
}

// Read returns a successful reply whose JSON is small enough to decode.
func (c *Client) Read(ctx context.Context, path string, query url.Values) ([]byte, error) {
	body, err := c.Open(ctx, path, query)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	text, err := readBounded(body)
	if err != nil {
		return nil, fmt.Errorf("the reply of %s: %w", c.url.Host, err)
	}
	return text, nil
}

func get[T reading](ctx context.Context, c *Client, path string, query url.Values) (*T, error) {
	text, err := c.Read(ctx, path, query)
	if err != nil {
		return nil, err
	}
	return decode[T](c, text)
}

func decode[T reading](c *Client, text []byte) (*T, error) {
	var result T
	if err := json.Unmarshal(text, &result); err != nil {
		return nil, fmt.Errorf("the reply of %s is not an exporter's", c.url.Host)
	}
	if field := absentFrom(text, &result); field != "" {
		return nil, fmt.Errorf("the reply of %s is not an exporter's: it has no %q", c.url.Host, field)
	}
	return &result, nil
}

// Host asks what the exporter watches.
func (c *Client) Host(ctx context.Context) (*linkstate.Host, error) {
	host, err := get[linkstate.Host](ctx, c, hostPath, nil)
	if errors.Is(err, errOtherProtocol) {
		return nil, c.explainProtocol(ctx, err)
	} else if err != nil {
		return nil, err
	}
	if err := checkHost(host); err != nil {
		return nil, fmt.Errorf("the reply of %s: %w", c.url.Host, err)
	}
	return host, nil
}

// Source returns the trail that one of the exporter's senders reads.
func (c *Client) Source(sender Sender) link.Source { return &source{c, sender} }

type source struct {
	client *Client
	sender Sender
}

func (s *source) Cover(ctx context.Context, fromCSN trail.CSN, reach int64) (*link.Extent, error) {
	extent, err := get[link.Extent](ctx, s.client, extentPath, s.sender.query(request{link.Query{From: fromCSN}, reach}))
	if err != nil {
		return nil, err
	}
	return extent, checkExtent(extent)
}

func (s *source) Sum(ctx context.Context, q link.Query) (*link.Sum, error) {
	q.Limit = 0 // a sum is of the whole range
	sum, err := get[link.Sum](ctx, s.client, sumPath, s.sender.query(request{Query: q}))
	if err != nil {
		return nil, err
	}
	return sum, checkNames(string(sum.Middle))
}

// List asks for a page at a time, so that neither end holds a large reply.
func (s *source) List(ctx context.Context, q link.Query) (*link.List, error) {
	list := &link.List{}
	for next := q; ; {
		next.Limit = min(q.Limit-len(list.Entries), pageEntries)
		page, err := s.client.page(ctx, s.sender.query(request{Query: next}))
		if err == nil {
			err = checkList(page, next)
		}
		if err != nil {
			return nil, err
		}
		if list.Extend(page.Entries, q); list.Cut || !page.Cut || len(list.Entries) == q.Limit {
			list.Cut = list.Cut || page.Cut
			return list, nil
		}
		next.Since = page.Entries[len(page.Entries)-1].End
	}
}
