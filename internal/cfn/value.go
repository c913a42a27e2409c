package cfn

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Value is an evaluated part of a template. The zero Value is Absent.
// A List or Map may hold Unknown values; Absent ones are left out of both.
type Value struct {
	Kind Kind
	// Text is a String's text. For an Unknown it is a sketch, such as "resolve:ssm:${Key}".
	Text   string
	Items  []Value
	Fields map[string]Value
	// Why says what kept an Unknown from resolving.
	Why string
	// Mistyped is set on an Unknown from a function whose name is a slip for Ref.
	Mistyped bool
	// Origin is set when the value is exactly what a parameter, resource, import or mapping gave.
	// An Unknown has one too: a parameter with no value is still that parameter.
	Origin Reference
	// Inputs are what the value was built from, sorted; they include Origin unless that is a mapping.
	// A List or Map keeps them on its members.
	Inputs []Reference

	boolean bool
	// branches are what an undecided Fn::If chooses between.
	branches []Value
}

// ReferenceKind is what a Reference points at.
type ReferenceKind string

// The kinds of Reference. A literal has none.
const (
	ToParameter ReferenceKind = "parameter"
	ToResource  ReferenceKind = "resource"
	ToImport    ReferenceKind = "import"
	ToMapping   ReferenceKind = "mapping"
)

// Reference names something that a value comes from.
type Reference struct {
	Kind ReferenceKind
	Name string
	// Attribute is that of a Fn::GetAtt, and empty for a Ref.
	Attribute string
}

// Text makes a String.
func Text(text string) Value { return Value{Kind: String, Text: text} }

// Texts makes a List of strings.
func Texts(texts ...string) Value {
	list := Value{Kind: List}
	for _, text := range texts {
		list.Items = append(list.Items, Text(text))
	}
	return list
}

// Unresolved makes an Unknown.
func Unresolved(format string, args ...any) Value {
	return Value{Kind: Unknown, Why: fmt.Sprintf(format, args...)}
}

// Get follows keys through maps. It gives the Unknown that it meets on the way, if any.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		if v.Kind == Unknown {
			v.Origin, v.branches = Reference{}, nil
			return v
		}
		v = v.Fields[key]
	}
	return v
}

// Possible lists what an Unknown from an undecided Fn::If could be. Any other value is its own only possibility.
func (v Value) Possible() []Value {
	if v.branches == nil {
		return []Value{v}
	}
	return append(v.branches[0].Possible(), v.branches[1].Possible()...)
}

// Keys are a Map's keys, sorted.
func (v Value) Keys() []string { return slices.Sorted(maps.Keys(v.Fields)) }

// Int reads a whole number, written as 4, "4" or 4.0.
func (v Value) Int() (int, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(v.Text), 64)
	if v.Kind != String || err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0, false
	}
	return int(number), true
}

// Bool reads a boolean, written as true, "true" or in one of YAML's other ways.
func (v Value) Bool() (truth, ok bool) {
	if v.Kind != String {
		return false, false
	}
	return truthOf(v.Text)
}

func truthOf(text string) (truth, ok bool) {
	if len(text) > len("false") {
		return false, false
	}
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// Walk visits the value and everything within it, in a fixed order.
func (v Value) Walk(visit func(Value)) {
	visit(v)
	for _, item := range v.Items {
		item.Walk(visit)
	}
	if v.Kind == Map {
		for _, key := range v.Keys() {
			v.Fields[key].Walk(visit)
		}
	}
}

// Known reports whether the value holds no Unknown at any depth.
func (v Value) Known() bool {
	known := true
	v.Walk(func(part Value) { known = known && part.Kind != Unknown })
	return known
}

// AllInputs gathers Inputs at every depth.
func (v Value) AllInputs() []Reference {
	var inputs []Reference
	v.Walk(func(part Value) { inputs = append(inputs, part.Inputs...) })
	return distinct(inputs)
}

// Equal compares contents, not origins. Two Unknowns are equal when their sketches are.
func (v Value) Equal(other Value) bool {
	return v.Kind == other.Kind && v.Text == other.Text &&
		slices.EqualFunc(v.Items, other.Items, Value.Equal) && maps.EqualFunc(v.Fields, other.Fields, Value.Equal)
}

// Plain gives the value as string, []any, map[string]any or nil, with the sketch for an Unknown.
func (v Value) Plain() any {
	switch v.Kind {
	case Absent:
		return nil
	case List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Plain()
		}
		return items
	case Map:
		fields := make(map[string]any, len(v.Fields))
		for key, field := range v.Fields {
			fields[key] = field.Plain()
		}
		return fields
	}
	return v.Text
}

func distinct(references []Reference) []Reference {
	slices.SortFunc(references, func(a, b Reference) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		if a.Attribute != b.Attribute {
			return strings.Compare(a.Attribute, b.Attribute)
		}
		return strings.Compare(string(a.Kind), string(b.Kind))
	})
	return slices.Compact(references)
}

// from marks a value as exactly what a reference gave.
func (v Value) from(origin Reference) Value {
	v.Origin, v.Inputs = origin, []Reference{origin}
	if v.Kind == Unknown && v.Text == "" {
		v.Text = "${" + strings.TrimSuffix(origin.Name+"."+origin.Attribute, ".") + "}"
	}
	if v.Kind == List {
		v.Items = slices.Clone(v.Items)
		for i := range v.Items {
			v.Items[i].Inputs = v.Inputs
		}
	}
	return v
}

// derived marks a result as built from parts. It is Unknown if any part is, and keeps its text as the sketch.
func derived(result Value, parts ...Value) Value {
	var inputs []Reference
	for _, part := range parts {
		part.Walk(func(within Value) {
			inputs = append(inputs, within.Inputs...)
			if within.Kind == Unknown && result.Kind != Unknown {
				result = Value{Kind: Unknown, Text: result.Text, Why: within.Why}
			}
		})
	}
	result.Origin, result.Inputs = Reference{}, distinct(inputs)
	return result
}
