package control

import (
	"fmt"
	"strings"

	"github.com/amiroll/amiroll/internal/wording"
)

// mostListed bounds the names or lines in one message.
const mostListed = 20

func listed(names []string) string { return wording.Listed(names, mostListed) }

// bullets puts each of the first few items on a line of its own.
func bullets(items []string) string {
	shown := "\n- " + strings.Join(items[:min(len(items), mostListed)], "\n- ")
	if more := len(items) - mostListed; more > 0 {
		shown += fmt.Sprintf("\n- and %d more", more)
	}
	return shown
}

func texts[T fmt.Stringer](items []T) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = item.String()
	}
	return all
}
