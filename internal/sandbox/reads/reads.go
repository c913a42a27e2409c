// Package reads gives simulated services AWS's two awkward habits when listing: pages that may be
// short, and answers that may be a few seconds old.
package reads

import (
	"sort"
	"strconv"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Listing is one request for a page of Items, which ascend by Key.
type Listing[T any] struct {
	Items []T
	// Key is an item's place for good, so that a change between two pages hides nothing else.
	Key func(T) uint64
	// Keep filters the items; nil keeps all.
	Keep  func(T) bool
	Token *string
	// Size is the most items in a page; 0 asks for all of them at once.
	Size int
	// EmptyPages lets a later page be empty too, and not just the first.
	EmptyPages bool
}

// Page returns the page and the next one's token, which is nil after the last.
func (l Listing[T]) Page(w *sim.World) (page []T, next *string, err error) {
	rest := l.Items
	if l.Token != nil {
		from, err := strconv.ParseUint(*l.Token, 36, 64)
		if err != nil {
			return nil, nil, sim.Refuse("InvalidNextToken", "The token '%s' is invalid.", *l.Token)
		}
		rest = rest[sort.Search(len(rest), func(i int) bool { return l.Key(rest[i]) >= from }):]
	}
	for _, item := range rest {
		if l.Keep != nil && !l.Keep(item) {
			continue
		}
		if l.Size > 0 && len(page) == l.Size {
			next = l.tokenOf(item)
			break
		}
		page = append(page, item)
	}
	// Unless EmptyPages is set, the listing ends even if every page is short.
	least := 0
	if l.Token != nil && !l.EmptyPages {
		least = 1
	}
	if l.Size > 0 && len(page) > least && w.Chance(w.ShortPages) {
		cut := least + w.Rand.IntN(len(page)-least)
		page, next = page[:cut], l.tokenOf(page[cut])
	}
	return page, next, nil
}

// PageByPosition is Page for items with no Key and no Keep. A change between two pages can hide an item, or repeat one.
func (l Listing[T]) PageByPosition(w *sim.World) (page []T, next *string, err error) {
	positions := make([]uint64, len(l.Items))
	for at := range positions {
		positions[at] = uint64(at)
	}
	found, next, err := Listing[uint64]{
		Items: positions, Key: func(at uint64) uint64 { return at }, Token: l.Token, Size: l.Size, EmptyPages: l.EmptyPages,
	}.Page(w)
	for _, at := range found {
		page = append(page, l.Items[at])
	}
	return page, next, err
}

func (l Listing[T]) tokenOf(item T) *string {
	return new(strconv.FormatUint(l.Key(item), 36))
}
