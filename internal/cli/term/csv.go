package term

import (
	"encoding/csv"
	"regexp"
)

var (
	// formula also looks after a semicolon, at which spreadsheets in some locales cut a cell.
	formula    = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)
	numberLike = regexp.MustCompile(`^\s*[\d.][\d.,:/%eE+\- ]*$`)
)

// TextCell keeps a spreadsheet from taking text for a formula, a number or a date, by an apostrophe before it.
func TextCell(text string) string {
	if text = Safe(text); numberLike.MatchString(text) {
		return "'" + text
	}
	return formula.ReplaceAllString(text, "$1'$2")
}

// PrintCSV writes rows to Out. Whatever is not amiroll's own number or time must have been through TextCell.
func (e *Env) PrintCSV(rows [][]string) error { return csv.NewWriter(e.Out).WriteAll(rows) }
