package wording

import (
	"testing"
	"time"
)

func TestPhrases(t *testing.T) {
	names := []string{"web", "api", "web"}
	for _, c := range [][2]string{
		{Count(0, "group"), "0 groups"},
		{Count(1, "group"), "1 group"},
		{Listed(names, 3), "web, api, web"},
		{Listed(names, 2), "web, api and 1 more"},
		{Tally(names, func(name string) string { return name }), "1 api, 2 web"},
		{Join("; ", "", "paused", "", "overdue"), "paused; overdue"},
		{Timestamp(time.Date(2027, 1, 4, 10, 0, 0, 5, time.FixedZone("", 3600))), "2027-01-04T09:00:00Z"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
