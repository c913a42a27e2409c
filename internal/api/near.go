package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/wording"
)

// Hint offers the known names closest to a wrong one, else lists a few of them. It is empty if none is known.
func Hint(wrong string, known []string) string {
	const offered, listed = 3, 15
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	if near := nearest(strings.ToLower(wrong), known); len(near) > 0 {
		return "; did you mean " + strings.Join(quoted(near[:min(len(near), offered)]), " or ") + "?"
	}
	if len(known) == 0 {
		return ""
	}
	return "; choose from " + wording.Listed(known, listed)
}

func quoted(names []string) []string {
	out := make([]string, len(names))
	for i, name := range names {
		out[i] = fmt.Sprintf("%q", name)
	}
	return out
}

func nearest(wrong string, known []string) []string {
	const longestName, shortestPart = 300, 3
	if len(wrong) > longestName {
		return nil
	}
	distances := map[string]int{}
	var near []string
	for _, name := range known {
		lower := strings.ToLower(name)
		distances[name] = policy.EditDistance(wrong, lower)
		part := min(len(wrong), len(lower)) >= shortestPart && (strings.Contains(lower, wrong) || strings.Contains(wrong, lower))
		if part || distances[name] <= min(3, 1+len(wrong)/3) {
			near = append(near, name)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return near
}
