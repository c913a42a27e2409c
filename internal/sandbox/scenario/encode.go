package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/amiroll/amiroll/internal/window"
)

// Encode writes a scenario as YAML that Parse reads back, and gives the text of each file that it names, by path.
func Encode(s *Scenario) (text []byte, files map[string]string, _ error) {
	e := encoder{files: map[string]string{}}
	var out bytes.Buffer
	stream := yaml.NewEncoder(&out)
	stream.SetIndent(2)
	if err := stream.Encode(e.encode(reflect.ValueOf(s))); err != nil {
		return nil, nil, err
	}
	if err := stream.Close(); err != nil {
		return nil, nil, err
	}
	return out.Bytes(), e.files, e.err
}

type encoder struct {
	files map[string]string
	err   error
}

func (e *encoder) encode(value reflect.Value) *yaml.Node {
	switch given := value.Interface().(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case time.Time:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: given.UTC().Format(time.RFC3339)}
	case time.Duration:
		if given%time.Second != 0 {
			return textNode(fmt.Sprint(given.Milliseconds(), "ms"))
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Value: window.FormatDuration(given)}
	case File:
		e.files[given.Path] = given.Text
		return textNode(given.Path)
	case JSON:
		var document any
		if err := json.Unmarshal([]byte(given), &document); err != nil {
			e.err = err
		}
		return e.encode(reflect.ValueOf(&document).Elem())
	case string:
		return textNode(given)
	}
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		return e.encode(value.Elem())
	case reflect.Slice:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value.Seq2() {
			list.Content = append(list.Content, e.encode(item))
		}
		return list
	case reflect.Map:
		table, keys := &yaml.Node{Kind: yaml.MappingNode}, value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			table.Content = append(table.Content, textNode(key.String()), e.encode(value.MapIndex(key)))
		}
		return table
	case reflect.Struct:
		return e.record(value)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

func (e *encoder) record(value reflect.Value) *yaml.Node {
	record := &yaml.Node{Kind: yaml.MappingNode}
	for _, member := range reflect.VisibleFields(value.Type()) {
		key, field := member.Tag.Get("key"), value.FieldByIndex(member.Index)
		if key != "" && (member.Tag.Get("required") != "" || !field.IsZero()) && (field.Kind() != reflect.Map || field.Len() > 0) {
			record.Content = append(record.Content, textNode(key), e.encode(field))
		}
	}
	return record
}

var bareText = regexp.MustCompile(`^[A-Za-z/][\w./-]*$`)

// textNode quotes all but plain words, and the library quotes those that YAML would take for something else.
func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !bareText.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
