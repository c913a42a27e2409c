package cfn

import (
	"regexp"
	"strings"
)

const forEach = "Fn::ForEach::"

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)

// expand unrolls the Fn::ForEach loops below a node. A loop over an unknown list stays as written.
func (s *Stack) expand(node *Node) *Node {
	if node == nil || len(node.Items) == 0 || !s.Template.HasTransform(LanguageExtensions) || !s.spend(node.Line, stepCost*len(node.Items)) {
		return node
	}
	if node.Kind == List {
		list := &Node{Kind: List, Line: node.Line}
		for _, item := range node.Items {
			list.Items = append(list.Items, s.expand(item))
		}
		return list
	}
	expanded := newMap(node.Line)
	for key, value := range node.Fields() {
		if !strings.HasPrefix(key, forEach) {
			expanded.set(key, s.expand(value))
		} else if !s.unroll(value, expanded) {
			expanded.set(key, value)
		}
	}
	return expanded
}

func (s *Stack) unroll(loop, into *Node) bool {
	arguments := loop.list()
	if len(arguments) != 3 || !arguments[2].is(Map) {
		return false
	}
	collection := s.eval(arguments[1])
	if collection.Kind != List || !collection.Known() {
		return false
	}
	for _, item := range collection.Items {
		turn := loopTurn{s, arguments[0].Text, item.Text, notAlphanumeric.ReplaceAllString(item.Text, "")}
		body := turn.copy(arguments[2])
		if s.err != nil {
			return false
		}
		for key, value := range s.expand(body).Fields() {
			into.set(key, value)
		}
	}
	return true
}

// loopTurn puts one item of a loop's collection in place of the loop's identifier.
type loopTurn struct {
	stack                          *Stack
	identifier, item, alphanumeric string
}

func (t loopTurn) copy(node *Node) *Node {
	s := t.stack
	if s.copied++; s.copied > MaxCopiedNodes && s.err == nil {
		s.err = errorAt(node.Line, "Fn::ForEach expands to more than %d values; loop over fewer items", MaxCopiedNodes)
	}
	if s.err != nil {
		return node
	}
	if name, argument := node.call(); name == "Ref" && argument.Text == t.identifier {
		return &Node{Kind: String, Line: node.Line, Text: t.item}
	}
	if node.Kind == Map {
		copied := newMap(node.Line)
		for key, value := range node.Fields() {
			copied.set(t.fill(node.Line, key), t.copy(value))
		}
		return copied
	}
	copied := &Node{Kind: node.Kind, Line: node.Line, Text: t.fill(node.Line, node.Text), boolean: node.boolean}
	for _, item := range node.Items {
		copied.Items = append(copied.Items, t.copy(item))
	}
	return copied
}

func (t loopTurn) fill(line int, text string) string {
	marker := "{" + t.identifier + "}"
	if !t.stack.spend(line, len(text)+strings.Count(text, marker)*len(t.item)) {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "$"+marker, t.item), "&"+marker, t.alphanumeric)
}
