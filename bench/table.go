package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// The tables, by their headings.
const (
	goalsTable  = "Measure | Goal | amiroll | Baseline | Result"
	limitsTable = "Input | Limit | Just past it, amiroll says | In"
)

type row struct {
	table string
	cells []string
}

func goal(measure, goal, amiroll, baseline string, met bool) row {
	result := "MISSED"
	if met {
		result = "met"
	}
	return row{goalsTable, []string{measure, goal, amiroll, baseline, result}}
}

// figure is a measure that has no goal.
func figure(measure, amiroll, baseline string) row {
	return row{goalsTable, []string{measure, "none", amiroll, baseline, ""}}
}

// printTables writes Markdown.
func printTables(out io.Writer, rows []row) {
	for _, table := range []string{goalsTable, limitsTable} {
		var body strings.Builder
		for _, r := range rows {
			if r.table == table {
				fmt.Fprintf(&body, "| %s |\n", strings.Join(r.cells, " | "))
			}
		}
		if body.Len() > 0 {
			fmt.Fprintf(out, "\n| %s |\n|%s\n%s", table, strings.Repeat("---|", strings.Count(table, "|")+1), body.String())
		}
	}
}

func length(d time.Duration) string {
	switch {
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Hour:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f min", d.Minutes())
}

// megabyte is Lambda's.
const megabyte = 1 << 20

func size(bytes int) string { return fmt.Sprintf("%.1f MB", float64(bytes)/megabyte) }

func ratio[T int | time.Duration](a, b T) float64 { return float64(a) / float64(b) }
