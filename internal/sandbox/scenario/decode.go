package scenario

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// decoder fills Go values from YAML nodes, by the key, required and oneof tags.
type decoder struct {
	scenario *Scenario
	read     Reader
	files    map[string]string
	// These count towards the limits.
	values, text, depth, fileBytes int
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func mistake(node *yaml.Node, field, format string, args ...any) error {
	return &Error{node.Line, field, fmt.Sprintf(format, args...)}
}

// enter follows an alias. The caller leaves by decrementing depth.
func (d *decoder) enter(node *yaml.Node, field string) (*yaml.Node, error) {
	d.depth++
	target := node
	if node.Kind == yaml.AliasNode {
		target = node.Alias
	}
	// A collection pays for its entries before any is made.
	d.values += 1 + len(target.Content)/2
	if d.text += len(target.Value) + len(field); d.values > maxValues || d.text > maxText || d.depth > maxDepth {
		return nil, mistake(node, "", "the scenario expands to too much; flatten it, shorten its keys, and remove the anchors that refer to themselves or multiply")
	}
	return target, nil
}

func (d *decoder) decode(node *yaml.Node, into reflect.Value, field string) error {
	node, err := d.enter(node, field)
	defer func() { d.depth-- }()
	if err != nil || isNull(node) {
		return err
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if handled, err := d.leaf(node, into, field); handled {
		return err
	}
	switch into.Kind() {
	case reflect.Slice:
		return d.list(node, into, field)
	case reflect.Map:
		return d.table(node, into, field)
	default:
		return d.record(node, into, field)
	}
}

func (d *decoder) list(node *yaml.Node, into reflect.Value, field string) error {
	if node.Kind != yaml.SequenceNode {
		return mistake(node, field, "must be a list, such as [a, b], or lines that start with a dash")
	}
	into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		place := fmt.Sprintf("%s[%d]", field, i)
		d.scenario.lines[place] = item.Line
		if err := d.decode(item, into.Index(i), place); err != nil {
			return err
		}
	}
	return nil
}

type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's entries, with those merged in by << after its own.
func (d *decoder) pairs(node *yaml.Node, field string) ([]pair, error) {
	node, err := d.enter(node, field)
	defer func() { d.depth-- }()
	if err != nil {
		return nil, err
	}
	if node.Kind != yaml.MappingNode {
		return nil, mistake(node, field, "must be a mapping of keys to values, such as {key: value}")
	}
	var own, merged []pair
	seen := map[string]int{}
	for entry := range slices.Chunk(node.Content, 2) {
		key, value := entry[0], entry[1]
		switch {
		case key.ShortTag() == "!!merge":
			sources := []*yaml.Node{value}
			if value.Kind == yaml.SequenceNode {
				sources = value.Content
			}
			for _, source := range sources {
				more, err := d.pairs(source, field)
				if err != nil {
					return nil, err
				}
				d.values, merged = d.values+len(more), append(merged, more...)
			}
		case key.Kind != yaml.ScalarNode:
			return nil, mistake(key, field, "a key must be plain text; quote text that holds braces")
		case seen[key.Value] > 0:
			return nil, mistake(key, field, "%q is also given on line %d; keep one", key.Value, seen[key.Value])
		default:
			seen[key.Value] = key.Line
			own = append(own, pair{key, value})
		}
	}
	for _, entry := range merged {
		if seen[entry.key.Value] == 0 {
			seen[entry.key.Value] = entry.key.Line
			own = append(own, entry)
		}
	}
	return own, nil
}

func (d *decoder) place(field string, key *yaml.Node) string {
	place := strings.TrimPrefix(field+"."+key.Value, ".")
	d.scenario.lines[place] = key.Line
	return place
}

func (d *decoder) table(node *yaml.Node, into reflect.Value, field string) error {
	entries, err := d.pairs(node, field)
	into.Set(reflect.MakeMap(into.Type()))
	for _, entry := range entries {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := d.decode(entry.value, value, d.place(field, entry.key)); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(entry.key.Value), value)
	}
	return err
}

func (d *decoder) record(node *yaml.Node, into reflect.Value, field string) error {
	entries, err := d.pairs(node, field)
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(reflect.VisibleFields(into.Type()), func(member reflect.StructField) bool { return member.Tag.Get("key") == "" })
	keys := make([]string, len(members))
	for i, member := range members {
		keys[i] = member.Tag.Get("key")
	}
	given := make([]bool, len(members))
	for _, entry := range entries {
		at, place := slices.Index(keys, entry.key.Value), d.place(field, entry.key)
		if at < 0 {
			return mistake(entry.key, place, "unknown key; %s", Suggest(entry.key.Value, keys))
		}
		value := into.FieldByIndex(members[at].Index)
		if err := d.decode(entry.value, value, place); err != nil {
			return err
		}
		given[at] = !isNull(entry.value)
		if choices := strings.Fields(members[at].Tag.Get("oneof")); given[at] && len(choices) > 0 {
			if err := checkChoices(entry.value, value, place, choices); err != nil {
				return err
			}
		}
	}
	for i, member := range members {
		if !given[i] && member.Tag.Get("required") != "" {
			return mistake(node, field, "%q is missing; add it", keys[i])
		}
	}
	return nil
}

// checkChoices checks a string, or each in a list.
func checkChoices(node *yaml.Node, value reflect.Value, field string, choices []string) error {
	given, isList := value.Interface().([]string)
	if !isList {
		given = []string{value.String()}
	}
	for _, text := range given {
		if !slices.Contains(choices, text) {
			return mistake(node, field, "%q is not allowed; %s", text, Suggest(text, choices))
		}
	}
	return nil
}

// Suggest words the fix for a name that is none of the choices.
func Suggest(given string, choices []string) string {
	loose := strings.NewReplacer("_", "", "-", "", " ", "")
	simple := func(name string) string { return strings.TrimSuffix(loose.Replace(strings.ToLower(name)), "s") }
	for _, choice := range choices {
		if simple(choice) == simple(given) {
			return fmt.Sprintf("did you mean %q?", choice)
		}
	}
	const shown = 30
	switch {
	case len(choices) == 0:
		return "the scenario has none"
	case len(choices) > shown:
		return "use one of " + strings.Join(choices[:shown], ", ") + ", ..."
	}
	return "use one of " + strings.Join(choices, ", ")
}
