// Package safetext keeps untrusted text from steering a terminal, or reordering the text around it.
package safetext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes untrusted text one line that cannot steer a terminal. What it leaves out stays visible as an escape.
func Line(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case r == '\t':
			safe.WriteByte(' ')
		case Steers(r):
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteRune(r)
		}
		text = text[size:]
	}
	return safe.String()
}

// Lines splits text such as a log into lines that are each made safe by Line. Empty text has none.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, Line(strings.TrimRight(line, "\r\n")))
	}
	return lines
}

// Block makes each line of a text safe, and keeps its line feeds.
func Block(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// Steers is true of characters that move the cursor, start an escape sequence or reorder text.
func Steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
