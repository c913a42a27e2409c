package cfn

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func malformed(name string, argument *Node) Value {
	return Unresolved("line %d: %s has the wrong arguments", argument.Line, name)
}

// arity is the length of the list that a function takes, where that is fixed.
var arity = map[string]int{"Fn::Equals": 2, "Fn::Not": 1, "Fn::Join": 2, "Fn::Select": 2, "Fn::Split": 2}

func (s *Stack) apply(name string, argument *Node) Value {
	arguments := argument.list()
	if count, fixed := arity[name]; fixed && len(arguments) != count {
		return malformed(name, argument)
	}
	switch name {
	case "Ref":
		return withText(s.eval(argument), s.ref)
	case "Fn::GetAtt":
		return s.getAtt(argument)
	case "Fn::ImportValue":
		return s.importValue(s.eval(argument))
	case "Fn::If":
		return s.choose(argument, nil)
	case "Fn::And", "Fn::Or":
		return s.connect(arguments, name == "Fn::Or")
	case "Fn::Not":
		operand := s.test(arguments[0])
		truth, _ := operand.Bool()
		return derived(boolean(!truth), operand)
	case "Fn::Equals":
		return s.equals(s.eval(arguments[0]), s.eval(arguments[1]))
	case "Fn::Sub":
		return s.sub(argument)
	case "Fn::Join":
		return s.join(argument)
	case "Fn::Select":
		return s.pick(argument)
	case "Fn::Split":
		return s.split(argument)
	case "Fn::FindInMap":
		return s.findInMap(argument)
	case "Fn::GetAZs":
		if region := s.eval(argument); len(s.env.Zones) > 0 && (region.Text == "" || region.Text == s.env.Region) {
			return Texts(s.env.Zones...)
		}
		return Unresolved("Fn::GetAZs is known only in an account")
	case "Fn::Base64", "Fn::ToJsonString":
		return s.encode(name, argument)
	case "Fn::Length":
		list := s.eval(argument)
		if list.Kind != List {
			return derived(orMalformed(list, name, argument), list)
		}

		return Value{Kind: String, Text: strconv.Itoa(len(list.Items)), Inputs: list.AllInputs()}
	}
	if LooksLikeRef(name) {
		slip := Unresolved("line %d: %s is a mistyped Ref", argument.Line, strings.TrimPrefix(name, "Fn::"))
		if name == "Fn::Ref" {
			slip.Why = fmt.Sprintf("line %d: Ref takes no Fn::", argument.Line)
		}
		slip.Mistyped = true
		return slip
	}
	return derived(Unresolved("line %d: %s cannot be evaluated here", argument.Line, name), s.eval(argument))
}

var nearRef = regexp.MustCompile(`(?i)^(?:Fn::|!)?(?:r+e+f+[se]?|rfe|erf|re|rf|reference):?$`)

// LooksLikeRef reports whether a key or a function's name was most likely meant to be Ref.
func LooksLikeRef(name string) bool { return nearRef.MatchString(name) }

// orMalformed passes on an argument's own reason for being unknown, or else blames the call.
func orMalformed(value Value, name string, argument *Node) Value {
	if value.Kind == Unknown {
		return Value{Kind: Unknown, Why: value.Why}
	}
	return malformed(name, argument)
}

func withText(name Value, look func(string) Value) Value {
	switch name.Kind {
	case String:
		return look(name.Text)
	case Unknown:
		return derived(Value{}, name)
	}
	return Unresolved("a reference must name one thing")
}

func (s *Stack) getAtt(argument *Node) Value {
	name := s.eval(argument)
	if name.Kind == List {
		name = s.concatenate(argument.Line, ".", name.Items)
	}
	return withText(name, func(text string) Value {
		logicalID, attribute, found := strings.Cut(text, ".")
		if !found {
			return malformed("Fn::GetAtt", argument)
		}
		return s.attribute(logicalID, attribute)
	})
}

func (s *Stack) importValue(name Value) Value {
	var value Value
	if s.env.Import != nil && name.Kind == String {
		value = s.env.Import(name.Text)
	}
	if value.Kind == Absent {
		value = Unresolved("it is imported from another stack")
	}
	value = value.from(Reference{Kind: ToImport, Name: name.Text})
	value.Inputs = distinct(slices.Concat(value.Inputs, name.Inputs))
	return value
}

// concatenate keeps a part's origin when nothing is added to it, as in !Sub "${Image}".
func (s *Stack) concatenate(line int, separator string, parts []Value) Value {
	texts := make([]string, len(parts))
	var filled []Value
	size := len(separator) * len(parts)
	for i, part := range parts {
		if part.Kind == List || part.Kind == Map {
			return derived(Unresolved("line %d: a list or map is used as text", line), parts...)
		}
		if part.Kind == Unknown || part.Text != "" {
			filled = append(filled, part)
		}
		texts[i] = part.Text
		size += len(part.Text) + len(part.Inputs)*stepCost
	}
	if !s.spend(line, size) {
		return s.exhausted()
	}
	if len(parts) == 1 {
		return parts[0]
	}
	result := derived(Text(strings.Join(texts, separator)), parts...)
	if len(filled) == 1 && separator == "" {
		result.Origin = filled[0].Origin
	}
	return result
}

type subPiece struct {
	text     string
	variable bool
}

func splitSub(text string) []subPiece {
	var pieces []subPiece
	for text != "" {
		before, after, opened := strings.Cut(text, "${")
		name, rest, closed := strings.Cut(after, "}")
		if !opened || !closed {
			return append(pieces, subPiece{text: text})
		}
		if before != "" {
			pieces = append(pieces, subPiece{text: before})
		}
		if literal, escaped := strings.CutPrefix(name, "!"); escaped {
			pieces = append(pieces, subPiece{text: "${" + literal + "}"})
		} else {
			pieces = append(pieces, subPiece{text: strings.TrimSpace(name), variable: true})
		}
		text = rest
	}
	return pieces
}

func subArguments(argument *Node) (text, variables *Node) {
	switch arguments := argument.list(); len(arguments) {
	case 1:
		return arguments[0], nil
	case 2:
		return arguments[0], arguments[1]
	}
	return argument, nil
}

func (s *Stack) variable(name string) Value {
	if logicalID, attribute, found := strings.Cut(name, "."); found {
		return s.attribute(logicalID, attribute)
	}
	return s.ref(name)
}

func (s *Stack) sub(argument *Node) Value {
	pattern, variables := subArguments(argument)
	text := s.eval(pattern)
	if text.Kind != String {
		return derived(orMalformed(text, "Fn::Sub", argument), text)
	}
	pieces := splitSub(text.Text)
	if !s.spend(argument.Line, len(pieces)*stepCost) {
		return s.exhausted()
	}
	parts := make([]Value, len(pieces))
	for i, piece := range pieces {
		switch own := variables.Field(piece.text); {
		case !piece.variable:
			parts[i] = Value{Kind: String, Text: piece.text, Inputs: text.Inputs}
		case own != nil:
			parts[i] = s.eval(own)
		default:
			parts[i] = s.variable(piece.text)
		}
	}
	return s.concatenate(argument.Line, "", parts)
}

func (s *Stack) join(argument *Node) Value {
	separator, list := s.eval(argument.Items[0]), s.eval(argument.Items[1])
	if separator.Kind != String || list.Kind != List {
		return derived(orMalformed(list, "Fn::Join", argument), separator, list)
	}
	return s.concatenate(argument.Line, separator.Text, list.Items)
}

func (s *Stack) pick(argument *Node) Value {
	index, list := s.eval(argument.Items[0]), s.eval(argument.Items[1])
	at, ok := index.Int()
	switch {
	case !ok:
		return derived(orMalformed(index, "Fn::Select", argument), index, list)
	case list.Kind != List:
		return derived(orMalformed(list, "Fn::Select", argument), list)
	case at < 0 || at >= len(list.Items):
		return derived(Unresolved("line %d: Fn::Select asks for item %d of %d", argument.Line, at, len(list.Items)), list)
	}
	return list.Items[at]
}

func (s *Stack) split(argument *Node) Value {
	separator, text := s.eval(argument.Items[0]), s.eval(argument.Items[1])
	if separator.Kind != String || separator.Text == "" || text.Kind != String {
		return derived(orMalformed(text, "Fn::Split", argument), separator, text)
	}
	if !s.spend(argument.Line, (1+strings.Count(text.Text, separator.Text))*stepCost*(1+len(text.Inputs))) {
		return s.exhausted()
	}
	list := Texts(strings.Split(text.Text, separator.Text)...)
	for i := range list.Items {
		list.Items[i].Inputs = text.Inputs
	}
	return list
}

func (s *Stack) findInMap(argument *Node) Value {
	arguments := argument.list()
	if len(arguments) != 3 && len(arguments) != 4 {
		return malformed("Fn::FindInMap", argument)
	}
	keys := []Value{s.eval(arguments[0]), s.eval(arguments[1]), s.eval(arguments[2])}
	origin := Reference{Kind: ToMapping, Name: keys[0].Text}
	value := derived(Value{}, keys...)
	if value.Kind != Unknown {
		inputs := value.Inputs
		value = s.Eval(s.Template.root.Field("Mappings"), keys[0].Text, keys[1].Text, keys[2].Text)
		if value.Kind == Absent && len(arguments) == 4 {
			return s.eval(arguments[3].Field("DefaultValue"))
		}
		if value.Kind == Absent {
			value = Unresolved("line %d: mapping %s has no entry for these keys", argument.Line, origin.Name)
		}
		value.Inputs = distinct(slices.Concat(inputs, value.Inputs))
	}
	value.Origin = origin
	return value
}

// encode applies Fn::Base64 or Fn::ToJsonString. The sketch of an unknown Base64 is left unencoded.
func (s *Stack) encode(name string, argument *Node) Value {
	value := s.eval(argument)
	size := 0
	value.Walk(func(part Value) { size += 2 * len(part.Text) })
	if !s.spend(argument.Line, size) {
		return s.exhausted()
	}
	if name == "Fn::ToJsonString" {
		text, _ := json.Marshal(value.Plain()) // strings, slices and maps cannot fail
		return derived(Text(string(text)), value)
	}
	if value.Kind == Unknown {
		return derived(Text(value.Text), value)
	}
	return derived(Text(base64.StdEncoding.EncodeToString([]byte(value.Text))), value)
}
