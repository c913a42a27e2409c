package calls

import (
	"regexp"
	"slices"
	"strings"
)

var (
	pythonToken = regexp.MustCompile(`(?s)#[^\n]*|""".*?(?:"""|$)|'''.*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\\\n|[\n()\[\]{}]`)
	pythonHead  = regexp.MustCompile(`^(?:async\s+)?(while|for|try|except|def)\b\s*(\w*)`)
	pythonCall  = regexp.MustCompile(`(\w+)\s*\(`)
	pythonFails = regexp.MustCompile(`\braise\b|\bexit\(\s*[^0)\s]`)
)

// pythonLine is a logical line: its code with the strings taken out, and those strings.
type pythonLine struct {
	code             string
	strings          []string
	from, to, number int
}

func pythonLines(body string) []pythonLine {
	var lines []pythonLine
	var code strings.Builder
	body += "\n"
	line, offset, number, depth := pythonLine{number: 1}, 0, 1, 0
	for _, found := range pythonToken.FindAllStringIndex(body, -1) {
		token := body[found[0]:found[1]]
		code.WriteString(body[offset:found[0]])
		offset, number = found[1], number+strings.Count(token, "\n")
		switch token[0] {
		case '"', '\'':
			line.strings = append(line.strings, strings.Trim(token, token[:1]))
		case '(', '[', '{':
			depth++
			code.WriteString(token)
		case ')', ']', '}':
			depth--
			code.WriteString(token)
		case '\n':
			if depth <= 0 {
				if line.code, line.to = code.String(), offset; strings.TrimSpace(line.code) != "" {
					lines = append(lines, line)
				}
				line, depth = pythonLine{from: offset, number: number}, 0
				code.Reset()
			}
		}
	}
	return lines
}

func (r *Reader) python(text Text, at site) {
	type level struct {
		*block
		indent int
		// tried is the try block that this one handles.
		tried *block
	}
	root := &block{}
	open := []level{{block: root, indent: -1}}
	for _, line := range pythonLines(text.Body) {
		code := strings.TrimLeft(line.code, " \t")
		indent := len(line.code) - len(code)
		var before level
		for indent <= open[len(open)-1].indent {
			before, open = open[len(open)-1], open[:len(open)-1]
		}
		if head := pythonHead.FindStringSubmatch(code); head != nil && len(open) < maxBlockDepth {
			kinds := map[string]blockKind{"while": openLoop, "for": listLoop, "try": triedBlock, "def": functionBlock}
			inner := level{block: &block{kind: kinds[head[1]], name: head[2], from: line.from}, indent: indent}
			if inner.tried = before.tried; head[1] == "except" && before.block != nil && before.kind == triedBlock {
				inner.tried = before.block
			} else if head[1] != "except" {
				inner.tried = nil
			}
			parent := open[len(open)-1]
			parent.items = append(parent.items, item{block: inner.block})
			open, code = append(open, inner), code[len(head[1]):]
		}
		fails := pythonFails.MatchString(code)
		for _, around := range open {
			if around.to = line.to; fails && around.tried != nil {
				around.tried.kind = plainBlock
			}
		}
		inner := open[len(open)-1]
		inner.items = append(inner.items, item{line: text.line(line.number), read: func(at site) { r.pythonStatement(code, line.strings, at) }})
	}
	r.block(root, marksOf(text.Body), at)
}

func (r *Reader) pythonStatement(code string, texts []string, at site) {
	seen := map[string]bool{}
	for _, match := range pythonCall.FindAllStringSubmatch(code, -1) {
		name := match[1]
		if seen[name] {
			continue
		}
		seen[name] = true
		switch name {
		case "get_waiter":
			for _, text := range texts {
				if call := spelt(text); call != "" {
					at.add(Step{Call: call})
				}
			}
		case "system", "run", "call", "check_call", "check_output", "getoutput":
			if strings.Contains(code, "([") {
				r.command(texts, nil, at)
			} else if len(texts) > 0 {
				r.read(Shell, at.text(texts[0]), at)
			}
			at.add(Step{Run: pathOf(name)})
		case "print":
		default:
			if call := spelt(name); call != "" {
				at.add(Step{Call: call})
			}
			at.add(Step{Run: pathOf(name)})
		}
	}
	if len(seen) > 0 && !seen["print"] && slices.ContainsFunc(texts, namesTargetState) {
		at.add(Step{Call: TargetState})
	}
}
