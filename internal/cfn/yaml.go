package cfn

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	yamlFault    = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	yamlAnchor   = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	blankWithTab = regexp.MustCompile(`(?m)^[ \t]*\t[ \t]*$`)
)

func decodeYAML(text string) (*Node, error) {
	documents := yaml.NewDecoder(strings.NewReader(blankWithTab.ReplaceAllString(text, "")))
	var root *Node
	var r yamlReader
	for {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, yamlError(text, err)
		}
		if len(document.Content) == 0 {
			continue
		}
		node, err := r.convert(document.Content[0], 0, 0)
		switch {
		case err != nil:
			return nil, err
		case node.is(Absent):
		case root != nil:
			return nil, errorAt(document.Line, "a second YAML document begins here; keep one template in a file")
		default:
			root = node
		}
	}
}

func yamlError(text string, err error) error {
	parts := yamlFault.FindStringSubmatch(err.Error())
	if parts == nil {
		return errorAt(0, "not valid YAML: %v", err)
	}
	line, _ := strconv.Atoi(parts[1])
	message := parts[2]
	if strings.Contains(message, "exceeded max depth") {
		return errTooDeep(max(line, 1))
	}
	if line == 0 {
		at := strings.IndexFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' })
		if anchor := yamlAnchor.FindStringSubmatch(message); anchor != nil {
			at = strings.Index(text, "*"+anchor[1])
		}
		line = 1 + strings.Count(text[:max(at, 0)], "\n")
	}
	hint := "check the indentation and quotes from this line on"
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		hint = "remove the ``` lines round the template"
	case strings.Contains(text, ":\u00a0"), strings.Contains(text, "\n\u00a0"):
		hint = "the file has no-break spaces, as text copied from a web page does: replace them with plain ones"
	default:
		if tabbed := tabAtFault(text, line); tabbed > 0 {
			return errorAt(tabbed, "not valid YAML: the line is indented with a tab; indent with spaces, not tabs")
		}
	}
	return errorAt(line, "not valid YAML: %s; %s", message, hint)
}

// tabAtFault finds the line whose indentation has the tab that YAML refuses, or 0. A script within a block may have
// tabs of its own, so it is the first such line, from about where the parser stopped, that spoils a text which reads well up to it.
func tabAtFault(text string, stopped int) int {
	const tries = 20
	reads := func(part string) bool {
		return yaml.Unmarshal([]byte(blankWithTab.ReplaceAllString(part, "")), new(yaml.Node)) == nil
	}
	number, end, tried := 0, 0, 0
	for line := range strings.Lines(text) {
		number, end = number+1, end+len(line)
		content := strings.TrimLeft(line, " \t-")
		if number < stopped || strings.TrimSpace(line) == "" || !strings.Contains(line[:len(line)-len(content)], "\t") {
			continue
		}
		if !reads(text[:end]) && reads(text[:end-len(line)]) {
			return number
		}
		if tried++; tried == tries {
			break
		}
	}
	return 0
}

type yamlReader struct{ copied int }

// convert expands aliases as it goes. aliasLine is that of the outermost alias being expanded, or 0.
func (r *yamlReader) convert(from *yaml.Node, depth, aliasLine int) (*Node, error) {
	if depth > MaxDepth {
		return nil, errTooDeep(from.Line)
	}
	if aliasLine != 0 {
		// Long strings count for more, so that a few aliases cannot stand for gigabytes of text.
		if r.copied += 1 + len(from.Value)/100; r.copied > MaxCopiedNodes {
			return nil, errorAt(aliasLine, "YAML aliases expand to more than %d values; use fewer aliases inside anchors", MaxCopiedNodes)
		}
	}
	var node *Node
	var err error
	switch from.Kind {
	case yaml.AliasNode:
		if aliasLine == 0 {
			aliasLine = from.Line
		}
		return r.convert(from.Alias, depth+1, aliasLine)
	case yaml.MappingNode:
		node, err = r.mapping(from, depth, aliasLine)
	case yaml.SequenceNode:
		node = &Node{Kind: List, Line: from.Line, Items: make([]*Node, len(from.Content))}
		for i := 0; i < len(from.Content) && err == nil; i++ {
			node.Items[i], err = r.convert(from.Content[i], depth+1, aliasLine)
		}
	default:
		node = scalar(from)
	}
	if err != nil {
		return nil, err
	}
	return longForm(from.Tag, node), nil
}

func scalar(from *yaml.Node) *Node {
	if from.Tag == "!!null" {
		return &Node{Line: from.Line}
	}
	_, truthy := truthOf(from.Value)
	return &Node{Kind: String, Line: from.Line, Text: from.Value, boolean: truthy && from.Style == 0}
}

func (r *yamlReader) mapping(from *yaml.Node, depth, aliasLine int) (*Node, error) {
	node := newMap(from.Line)
	for i := 0; i+1 < len(from.Content); i += 2 {
		key := from.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, errorAt(key.Line, "a key must be plain text; put quotes round a value that starts with {{")
		}
		value, err := r.convert(from.Content[i+1], depth+1, aliasLine)
		if err != nil {
			return nil, err
		}
		if key.Tag != "!!merge" {
			value.Line = key.Line
			node.set(key.Value, value)
		} else if err := merge(node, value); err != nil {
			return nil, err
		}
	}
	return node, nil
}

func merge(into, from *Node) error {
	sources := []*Node{from}
	if from.is(List) {
		sources = from.Items
	}
	for _, source := range sources {
		if !source.is(Map) {
			return errorAt(into.Line, "<< must name a map, or a list of maps")
		}
		for key, value := range source.Fields() {
			if into.Field(key) == nil {
				into.set(key, value)
			}
		}
	}
	return nil
}

// longForm rewrites "!Sub x" as {"Fn::Sub": x}.
func longForm(tag string, argument *Node) *Node {
	name, tagged := strings.CutPrefix(tag, "!")
	if !tagged || name == "" || name[0] == '!' {
		return argument
	}
	if name != "Ref" && name != "Condition" {
		name = "Fn::" + name
	}
	node := newMap(argument.Line)
	node.set(name, argument)
	return node
}
