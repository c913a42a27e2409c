package term

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/amiroll/amiroll/internal/wording"
)

func (e *Env) width() int { return cmp.Or(e.Width, math.MaxInt32) }

// Say writes sentences to Out, wrapped to the terminal's width. Each begins a line, and all hang from the label, if there is one.
func (e *Env) Say(label Styled, sentences ...Styled) {
	first := label.render(e.Colour)
	if first != "" {
		first += " "
	}
	indent := strings.Repeat(" ", text.StringWidthWithoutEscSequences(first))
	for _, sentence := range sentences {
		for _, line := range e.wrap(sentence, e.width()-len(indent)) {
			fmt.Fprintln(e.Out, first+line)
			first = indent
		}
	}
}

// SayRow is Say for a sentence that follows padded columns. Wrapping would close those up, so a long one goes below them.
func (e *Env) SayRow(label Styled, columns string, sentence Styled, more ...Styled) {
	row := []Styled{{columns + " " + sentence.text, sentence.code}}
	if len(e.wrap(row[0], e.width()-text.StringWidth(label.text)-1)) > 1 {
		row = []Styled{{strings.TrimRight(columns, " "), sentence.code}, sentence}
	}
	e.Say(label, append(row, more...)...)
}

// command matches one that has arguments, and the punctuation after it.
var command = regexp.MustCompile("`(amiroll [a-z]+ [^`]+)`[.,;]?")

// wrap cuts text into coloured lines. A command gets lines of its own, so that it can be copied as it stands.
func (e *Env) wrap(styled Styled, width int) []string {
	width = max(width, narrowestColumn)
	rest := Safe(wording.WithFlags(styled.text, e.InstallFlags...))
	var lines []string
	addProse := func(prose string) {
		for line := range strings.Lines(text.WrapSoft(breakNames(prose, width), width)) {
			lines = append(lines, strings.TrimRight(line, " \n"))
		}
	}
	if rest != "" && text.StringWidth(rest) <= width {
		lines, rest = []string{rest}, ""
	}
	for found := command.FindStringSubmatchIndex(rest); found != nil; found = command.FindStringSubmatchIndex(rest) {
		addProse(rest[:found[0]])
		lines, rest = append(lines, commandLines(rest[found[2]:found[3]], width)...), rest[found[1]:]
	}
	addProse(rest)
	for i, line := range lines {
		lines[i] = Styled{line, styled.code}.render(e.Colour)
	}
	return lines
}

var namePart = regexp.MustCompile(`[^-/]*[-/]+|[^-/]+`)

// breakNames lets a word that is too long for any line break after a hyphen or slash, where it is still easy to read.
func breakNames(prose string, width int) string {
	var words []string
	for word := range strings.FieldsSeq(prose) {
		line := ""
		for _, part := range namePart.FindAllString(word, -1) {
			if line != "" && text.StringWidth(line+part) > width {
				words, line = append(words, line), ""
			}
			line += part
		}
		words = append(words, line)
	}
	return strings.Join(words, " ")
}

var shellWord = regexp.MustCompile(`(?:\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|\S)+`)

// commandLines continues a long command as a shell does. It never cuts a word, which would change the command.
func commandLines(line string, width int) []string {
	const indent, continued = "  ", ` \`
	lines := []string{" "}
	for i, word := range shellWord.FindAllString(line, -1) {
		if last := len(lines) - 1; i > 0 && text.StringWidth(lines[last]+" "+word+continued) > width {
			lines[last] += continued
			lines = append(lines, indent+" ")
		}
		lines[len(lines)-1] += " " + word
	}
	return lines
}
