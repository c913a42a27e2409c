package control

import (
	"encoding/json"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
)

// Sizes are in bytes of JSON.
const (
	// pageSize leaves room, under Lambda's 6 MB, for the parts of an answer that are not paged.
	pageSize = 4 << 20
	// notesSize is for the words in a list that has every workload of a request, and so cannot be paged.
	notesSize = 1 << 20
)

// sizeOf is zero for a value that cannot be encoded, which fails where it is stored or sent.
func sizeOf(value any) int {
	encoded, _ := json.Marshal(value)
	return len(encoded)
}

// paged returns the page that a request asks for, of items that are sorted by key, and the next page's token.
func paged[T any](items []T, r api.Request, room int, key func(T) string) (page []T, next string) {
	first := slices.IndexFunc(items, func(item T) bool { return key(item) > r.Page })
	if first < 0 {
		return []T{}, ""
	}
	items = items[first:]
	if n := fitting(items, r.Limit, room); n < len(items) {
		return items[:n], key(items[n-1])
	}
	return items, ""
}

func badPage(r api.Request) error {
	return api.Invalid(`"page" is %q: give the "next" of the answer before, unchanged`, r.Page)
}

// fitting says how many of the items fit in the room: at least one, and at most limit, unless that is zero.
func fitting[T any](items []T, limit, room int) int {
	for n, item := range items {
		if room -= sizeOf(item); n > 0 && (room < 0 || n == limit) {
			return n
		}
	}
	return len(items)
}

// shortenNotes keeps every item, and as many of their notes as fit.
func shortenNotes[T any](items []T, noteOf func(*T) *string) {
	room := notesSize
	for i := range items {
		if note := noteOf(&items[i]); *note != "" {
			if room -= sizeOf(*note); room < 0 {
				*note = "(too long to list: see `amiroll status`)"
			}
		}
	}
}
