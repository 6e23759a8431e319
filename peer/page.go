package peer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/oggexporter/ogg_exporter/link"
)

// pageHead is the first line of a page of a list, and each entry has a line after it.
// A page is not one value, because encoding/json keeps a buffer the size of the largest that it has written.
type pageHead struct {
	Entries int  `json:"entries"`
	Cut     bool `json:"cut"`
}

func replyPage(w http.ResponseWriter, page *link.List) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	lines := json.NewEncoder(w)
	err := lines.Encode(pageHead{Entries: len(page.Entries), Cut: page.Cut})
	for i := 0; i < len(page.Entries) && err == nil; i++ {
		err = lines.Encode(&page.Entries[i])
	}
}

func (c *Client) page(ctx context.Context, query url.Values) (*link.List, error) {
	text, err := c.Read(ctx, listPath, query)
	if err != nil {
		return nil, err
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	head, err := decode[pageHead](c, first)
	if err != nil {
		return nil, err
	}
	page := &link.List{Cut: head.Cut}
	for line := range bytes.Lines(rest) {
		entry, err := decode[link.Entry](c, line)
		if err != nil {
			return nil, err
		}
		page.Entries = append(page.Entries, *entry)
	}
	if len(page.Entries) != head.Entries {
		return nil, fmt.Errorf("the reply of %s has %d of %d transactions", c.url.Host, len(page.Entries), head.Entries)
	}
	return page, nil
}
