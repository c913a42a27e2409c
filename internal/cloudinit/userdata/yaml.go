package userdata

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

// parseYAML returns the document's root: nil if it is empty, or if cloud-init's parser would refuse it.
func (l *linter) parseYAML(p piece) *yaml.Node {
	invalid := func(n int, problem, remedy string) {
		l.fail(p.line(n), "invalid-yaml", "the YAML is invalid, so cloud-init leaves all of it out: "+problem, remedy)
	}
	root, second, err := decodeYAML(p.text)
	if n := misplacedNoBreakSpace(p.text, root); n > 0 {
		l.fail(p.line(n), "invalid-yaml", "a no-break space (U+00A0) stands where YAML needs a plain one, so cloud-init cannot read this as it is meant",
			"Replace each no-break space with a space. They come with text copied from web pages and documents.")
		return nil
	}
	if err != nil {
		n, problem := describe(err)
		invalid(n, problem, "Check the indentation and the quoting on this line and the next few. Indent with spaces.")
		return nil
	}
	if second != nil {
		invalid(second.Line, "a second document begins here", "Remove the --- line, or make each document a MIME part.")
		return nil
	}
	if root == nil {
		return nil
	}
	if node := findNode(root, hasLocalTag); node != nil {
		invalid(node.Line, "a value begins with !, which makes it a tag", "Quote the value. CloudFormation does not resolve its functions inside text.")
		return nil
	}
	if node := findNode(root, hasCollectionKey); node != nil {
		invalid(node.Line, "a key is itself a list or mapping", `Quote a value that begins with {. A template needs "## template: jinja" as its first line.`)
		return nil
	}
	if n := strayTab(p.text); n > 0 {
		invalid(n, "a tab stands outside quotes", "Replace the tab with spaces.")
		return nil
	}
	if root.ShortTag() == "!!null" {
		return nil
	}
	return root
}

func decodeYAML(text string) (root, second *yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, next yaml.Node
	if err = decoder.Decode(&first); err == nil {
		root = first.Content[0]
		if err = decoder.Decode(&next); err == nil {
			second = &next
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return root, second, err
}

func describe(err error) (line int, problem string) {
	match := yamlError.FindStringSubmatch(err.Error())
	if match == nil {
		return 1, "it cannot be parsed"
	}
	line, _ = strconv.Atoi(match[1])
	if strings.Contains(match[2], "anchor") { // the only messages that quote the text
		return max(line, 1), "a value begins with * or &, which makes it an alias or an anchor"
	}
	return max(line, 1), match[2]
}

func findNode(node *yaml.Node, matches func(*yaml.Node) bool) *yaml.Node {
	if matches(node) {
		return node
	}
	for _, child := range node.Content {
		if found := findNode(child, matches); found != nil {
			return found
		}
	}
	return nil
}

func hasLocalTag(node *yaml.Node) bool {
	return len(node.Tag) > 1 && node.Tag[0] == '!' && node.Tag[1] != '!'
}

func hasCollectionKey(node *yaml.Node) bool {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if kind := node.Content[i].Kind; kind == yaml.MappingNode || kind == yaml.SequenceNode {
			return true
		}
	}
	return false
}

// strayTab finds a tab that PyYAML refuses and Go's parser takes: one outside quotes, block text and
// comments. Swapped for a visible character, it lands in a plain scalar or breaks the syntax.
func strayTab(text string) (line int) {
	const mark = "\ue000"
	if !strings.Contains(text, "\t") || strings.Contains(text, mark) {
		return 0
	}
	root, _, err := decodeYAML(strings.ReplaceAll(text, "\t", mark))
	if err != nil {
		line, _ = describe(err)
		return line
	}
	if node := findNode(root, func(n *yaml.Node) bool { return n.Style == 0 && strings.Contains(n.Value, mark) }); node != nil {
		return node.Line
	}
	return 0
}

const noBreakSpace = "\u00a0"

var layoutNoBreakSpace = regexp.MustCompile(`(?m)(^ *|[-:] *)\x{a0}`)

// misplacedNoBreakSpace finds a no-break space that breaks the YAML or changes its shape. One within a value does neither.
func misplacedNoBreakSpace(text string, root *yaml.Node) (line int) {
	first := strings.Index(text, noBreakSpace)
	if first < 0 {
		return 0
	}
	meant, _, err := decodeYAML(strings.ReplaceAll(text, noBreakSpace, " "))
	if err != nil || meant == nil || root != nil && sameShape(root, meant) {
		return 0
	}
	if at := layoutNoBreakSpace.FindStringIndex(text); at != nil {
		first = at[0]
	}
	return 1 + strings.Count(text[:first], "\n")
}

func sameShape(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && slices.EqualFunc(a.Content, b.Content, sameShape)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// valueOf is a mapping's value for a key, or nil.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	var value *yaml.Node
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			value = resolved(mapping.Content[i+1])
		}
	}
	return value
}

// oldBoolean is what YAML 1.1, and so cloud-init, reads as true or false.
var oldBoolean = regexp.MustCompile(`^(yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF)$`)

func isText(node *yaml.Node) bool {
	return node.ShortTag() == "!!str" && (node.Style != 0 || !oldBoolean.MatchString(node.Value))
}

// textOf places a scalar's text in the user data. Only a literal block keeps its lines.
func textOf(p piece, node *yaml.Node) piece {
	if node.Style == yaml.LiteralStyle {
		return piece{text: node.Value, first: p.line(node.Line + 1), encoded: p.encoded}
	}
	return piece{text: node.Value, first: p.line(node.Line), encoded: true}
}
