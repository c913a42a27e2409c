package control

import (
	"fmt"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/api"
)

func TestLargeAnswersArePagedWithinLambdasLimit(t *testing.T) {
	var items []string
	for i := range 1000 {
		items = append(items, fmt.Sprintf("%04d%s", i, strings.Repeat("x", 10<<10)))
	}
	seen, pages := 0, 0
	for r := (api.Request{}); pages == 0 || r.Page != ""; pages++ {
		page, next := paged(items, r, pageSize, func(item string) string { return item[:4] })
		if size := len(strings.Join(page, "")); size > 5<<20 || page[0] != items[seen] {
			t.Fatalf("page %d has %d bytes, from %.4s", pages, size, page[0])
		}
		seen, r.Page = seen+len(page), next
	}
	if seen != len(items) || pages != 3 {
		t.Errorf("%d items in %d pages", seen, pages)
	}
}
