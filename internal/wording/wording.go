// Package wording holds the phrases that messages everywhere are built from.
package wording

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Count is such as "1 workload" or "2 workloads".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Listed joins the first few names, and counts the rest.
func Listed(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Tally counts items by kind, as in "2 done, 1 failed".
func Tally[T any, Kind ~string](items []T, kindOf func(T) Kind) string {
	counts := map[Kind]int{}
	for _, item := range items {
		counts[kindOf(item)]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return strings.Join(parts, ", ")
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Timestamp is such as "2027-01-04T09:00:00Z".
func Timestamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
