package term

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

const (
	columnGap  = "  "
	noteIndent = "    "
	// narrowestColumn stops a very narrow terminal from getting a letter to a line.
	narrowestColumn = 6
)

// Rows is a table that is being filled.
type Rows struct {
	// Indent starts every line.
	Indent string
	// Optional names the columns to leave out, in this order, while the table is too wide.
	Optional []string
	env      *Env
	headings []string
	rows     []row
}

type row struct{ cells, notes []Styled }

// NewTable starts a table for Out. With no headings it has no heading row.
func (e *Env) NewTable(headings ...string) *Rows {
	rows := &Rows{env: e, headings: headings}
	if len(headings) > 0 {
		cells := make([]any, len(headings))
		for i, heading := range headings {
			cells[i] = Bold(heading)
		}
		rows.Add(cells...)
	}
	return rows
}

// Add appends a row. A cell is Styled, or anything that fmt prints; all are made Safe.
func (r *Rows) Add(cells ...any) {
	var added row
	for _, cell := range cells {
		styled, ok := cell.(Styled)
		if !ok {
			styled = Plain(fmt.Sprint(cell))
		}
		added.cells = append(added.cells, styled)
	}
	r.rows = append(r.rows, added)
}

// Note puts a sentence under the last row, across the table. An empty one is left out.
func (r *Rows) Note(note Styled) {
	if last := &r.rows[len(r.rows)-1]; note.text != "" {
		last.notes = append(last.notes, note)
	}
}

// Print writes the table within the terminal's width, wrapping the widest columns. A row's last cell takes all that is left of its line.
func (r *Rows) Print() error {
	room := r.env.width() - len(r.Indent)
	for _, heading := range r.Optional {
		if column := slices.Index(r.headings, heading); column >= 0 && span(r.naturalWidths()) > room {
			r.headings = slices.Concat(r.headings[:column], r.headings[column+1:])
			for i, each := range r.rows {
				r.rows[i].cells = slices.Delete(each.cells, column, column+1)
			}
		}
	}
	widths := r.naturalWidths()
	for span(widths) > room && slices.Max(widths) > narrowestColumn {
		widest := slices.Index(widths, slices.Max(widths))
		widths[widest] = min(widths[widest]-1, room)
	}
	var out strings.Builder
	for _, each := range r.rows {
		lines := r.layOut(each.cells, widths, room)
		for _, note := range each.notes {
			for _, line := range r.env.wrap(note, room-len(noteIndent)) {
				lines = append(lines, noteIndent+line)
			}
		}
		for _, line := range lines {
			out.WriteString(strings.TrimRight(r.Indent+line, " ") + "\n")
		}
	}
	_, err := io.WriteString(r.env.Out, out.String())
	return err
}

func (r *Rows) naturalWidths() (widths []int) {
	for _, each := range r.rows {
		for len(widths) < len(each.cells) {
			widths = append(widths, 0)
		}
	}
	for _, each := range r.rows {
		for i, cell := range each.cells {
			if i < len(each.cells)-1 || i == len(widths)-1 {
				widths[i] = max(widths[i], text.StringWidth(cell.String()))
			}
		}
	}
	return widths
}

func span(widths []int) (total int) {
	for _, width := range widths {
		total += width + len(columnGap)
	}
	return total - len(columnGap)
}

// layOut draws each row by itself, so that notes can come between them.
func (r *Rows) layOut(cells []Styled, widths []int, room int) []string {
	writer := table.NewWriter()
	style := writer.Style()
	style.Options, style.Box.PaddingLeft, style.Box.PaddingRight = table.Options{}, "", columnGap
	var drawn table.Row
	var columns []table.ColumnConfig
	for i, cell := range cells {
		width := widths[i]
		if i == len(cells)-1 {
			width = room
		}
		drawn = append(drawn, strings.Join(r.env.wrap(cell, width), "\n"))
		columns, room = append(columns, table.ColumnConfig{Number: i + 1, WidthMin: widths[i]}), room-width-len(columnGap)
	}
	writer.SetColumnConfigs(columns)
	writer.AppendRow(drawn)
	return strings.Split(writer.Render(), "\n")
}
