package userdata

import (
	"regexp"
	"slices"
	"strings"
)

var (
	instanceVariable = regexp.MustCompile(`\{\{-?\s*(v1|ds)\.\w`)
	jinjaOpening     = regexp.MustCompile(`\{[{%#]`)
	jinjaStatement   = regexp.MustCompile(`^[-+]?\s*(\w*)`)
	jinjaEndRaw      = regexp.MustCompile(`\{%[-+]?\s*endraw\s*[-+]?%\}`)
	jinjaClosings    = map[string]string{"{{": "}}", "{%": "%}", "{#": "#}"}
	jinjaBlocks      = []string{"if", "for", "macro", "call", "filter", "block", "with"}
)

// beforeComment matches a line up to the # that begins a comment in shell and in YAML, or else all of it.
var beforeComment = regexp.MustCompile(`^(?:"[^"]*"|'[^']*'|[^\s#"']#+|[^#])*`)

// unrenderedLine finds a Jinja variable outside comments, in text that is no template. In a template
// comments count too, as Jinja knows nothing of them.
func unrenderedLine(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		if n++; strings.Contains(line, "{{") && instanceVariable.MatchString(beforeComment.FindString(line)) {
			return n
		}
	}
	return 0
}

// template checks a Jinja template's syntax, and then its text with a word in place of each expression.
// What it yields under statements such as if depends on the instance, so then only its type is checked.
func (l *linter) template(p piece, headers partHeaders) {
	header, rest, _ := strings.Cut(p.text, "\n")
	if !strings.EqualFold(strings.TrimSpace(header), "## template: jinja") {
		l.fail(p.line(1), "bad-jinja-header", `the first line is not exactly "## template: jinja", so cloud-init does not render the template`,
			"Make it the first line, with nothing else on it.")
		return
	}
	body := p.slice(len(p.text)-len(rest), len(p.text))
	text, hasStatements, ok := l.render(body)
	if !ok {
		return
	}
	contentType := typeByPrefix(text)
	switch {
	case !slices.Contains([]string{"text/x-shellscript", "text/cloud-config", "text/cloud-config-jsonp", "text/cloud-boothook"}, contentType):
		l.fail(body.line(1), "unrecognised", "the template yields neither a script nor cloud-config, so it is ignored",
			"Put #!/bin/bash or #cloud-config on the line after the template's header.")
	case !hasStatements:
		// The lines are the template's, and variables inside raw blocks are meant as they are.
		l.part(body.with(instanceVariable.ReplaceAllString(text, "x")), contentType, headers)
	default:
		// Any branch may run.
		var branches linter
		branches.scriptNames, branches.listKeys, branches.scripts, branches.unpacked = map[string]bool{}, map[string]bool{}, l.scripts, l.unpacked
		branches.part(body.with(strings.TrimLeft(text, " \t\r\n")), contentType, headers)
		l.scripts, l.unpacked = branches.scripts, branches.unpacked
	}
}

// render keeps the number of lines. It counts comments and trimmed blanks among the statements, as they move text.
func (l *linter) render(p piece) (text string, hasStatements, ok bool) {
	broken := func(offset int, message string) (string, bool, bool) {
		l.fail(p.lineAt(offset), "invalid-jinja", message+", so the template cannot be rendered",
			"Close it. Put shell syntax such as ${#name} between {% raw %} and {% endraw %}.")
		return "", false, false
	}
	type block struct {
		name   string
		offset int
	}
	var out strings.Builder
	var open []block
	offset := 0
	for {
		found := jinjaOpening.FindStringIndex(p.text[offset:])
		if found == nil {
			break
		}
		start := offset + found[0]
		opening := p.text[start : start+2]
		inside, _, closed := strings.Cut(p.text[start+2:], jinjaClosings[opening])
		if !closed {
			return broken(start, "this "+opening+" is never closed")
		}
		out.WriteString(p.text[offset:start])
		offset = start + len(inside) + 4
		name := jinjaStatement.FindStringSubmatch(inside)[1]
		switch {
		case opening == "{{" && strings.HasPrefix(strings.TrimSpace(inside), "."):
			return broken(start, "this is a Go template's expression")
		case opening == "{{":
			out.WriteString("x" + strings.Repeat("\n", strings.Count(inside, "\n")))
			continue
		case opening == "{#":
		case name == "raw":
			end := jinjaEndRaw.FindStringIndex(p.text[offset:])
			if end == nil {
				return broken(start, "this raw block is never closed")
			}
			out.WriteString(p.text[offset : offset+end[0]])
			offset += end[1]
		case slices.Contains(jinjaBlocks, name):
			open = append(open, block{name, start})
		case strings.HasPrefix(name, "end") && slices.Contains(jinjaBlocks, name[3:]):
			if len(open) == 0 || open[len(open)-1].name != name[3:] {
				return broken(start, "this "+name+" closes no block of its kind")
			}
			open = open[:len(open)-1]
		}
		hasStatements = true
	}
	if len(open) > 0 {
		return broken(open[0].offset, "this "+open[0].name+" block is never closed")
	}
	return out.String() + p.text[offset:], hasStatements, true
}
