package scenario

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/amiroll/amiroll/internal/window"
)

// leaf decodes a value that has no fields of its own, and reports whether into is one.
func (d *decoder) leaf(node *yaml.Node, into reflect.Value, field string) (bool, error) {
	switch target := into.Addr().Interface().(type) {
	case *JSON:
		return true, d.document(node, target, field)
	case *time.Time, *File:
	default:
		if kind := into.Kind(); kind == reflect.Struct || kind == reflect.Map || kind == reflect.Slice {
			return false, nil
		}
	}
	if node.Kind != yaml.ScalarNode {
		return true, mistake(node, field, "must be a single value; put quotes around text that holds brackets or braces")
	}
	if problem := d.scalar(node.Value, into); problem != "" {
		return true, mistake(node, field, "%s", problem)
	}
	return true, nil
}

// scalar returns what is wrong with the text, if anything. Text is kept as written: 010 and 1.50 are not numbers.
func (d *decoder) scalar(text string, into reflect.Value) string {
	var err error
	quoted, trimmed := strconv.Quote(text), strings.TrimSpace(text)
	switch target := into.Addr().Interface().(type) {
	case *string:
		*target = text
	case *File:
		return d.file(text, target)
	case *time.Time:
		return instant(trimmed, target)
	case *time.Duration:
		if *target, err = duration(trimmed); err != nil {
			return err.Error()
		}
	case *bool:
		if *target = strings.EqualFold(trimmed, "true"); !*target && !strings.EqualFold(trimmed, "false") {
			return quoted + " must be true or false"
		}
	case *int:
		if *target, err = strconv.Atoi(strings.TrimSuffix(trimmed, ".0")); err != nil || *target < 0 {
			return quoted + " must be a whole number, 0 or more"
		}
	case *uint64:
		if *target, err = strconv.ParseUint(strings.TrimSuffix(trimmed, ".0"), 10, 64); err != nil {
			return quoted + " must be a whole number, 0 or more"
		}
	case *float64:
		if *target, err = strconv.ParseFloat(trimmed, 64); err != nil || math.IsNaN(*target) || *target < 0 || *target > 1 {
			return quoted + " must be a chance from 0 to 1, such as 0.05 for 5%"
		}
	}
	return ""
}

// duration also takes milliseconds, which latencies need.
func duration(text string) (time.Duration, error) {
	if length, err := time.ParseDuration(text); err == nil && length >= 0 && strings.HasSuffix(text, "ms") {
		return length, nil
	}
	return window.ParseDuration(text)
}

func instant(text string, into *time.Time) string {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00", time.DateOnly} {
		if parsed, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			*into = parsed.UTC()
			return ""
		}
	}
	return strconv.Quote(text) + " must be a time with its zone, such as 2027-01-04T09:00:00Z"
}

func (d *decoder) file(path string, into *File) string {
	if strings.Contains(path, "\n") {
		return "must be a file's path, relative to the scenario, and not its content"
	}
	if _, known := d.files[path]; !known {
		data, err := d.read(path)
		if err != nil {
			return err.Error() + "; give a path relative to the scenario"
		}
		if d.fileBytes += len(data); d.fileBytes > maxFileBytes {
			return "the files that the scenario names hold more than 256 MB; let stacks with one template share its file"
		}
		d.files[path] = string(data)
	}
	*into = File{path, d.files[path]}
	return ""
}

func (d *decoder) document(node *yaml.Node, into *JSON, field string) error {
	if node.Kind != yaml.MappingNode {
		return mistake(node, field, "must be a mapping of keys to values, such as {key: value}")
	}
	value, err := d.plain(node, field)
	if err != nil {
		return err
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return mistake(node, field, "cannot be written as JSON: %v", err)
	}
	*into = JSON(strings.TrimSpace(text.String()))
	return nil
}

// plain turns a node into what JSON can hold. Dates, and numbers that JSON would spell otherwise, stay text.
func (d *decoder) plain(node *yaml.Node, field string) (any, error) {
	node, err := d.enter(node, field)
	defer func() { d.depth-- }()
	if err != nil {
		return nil, err
	}
	switch tag := node.ShortTag(); {
	case node.Kind == yaml.MappingNode:
		entries, err := d.pairs(node, field)
		object := map[string]any{}
		for _, entry := range entries {
			if object[entry.key.Value], err = d.plain(entry.value, d.place(field, entry.key)); err != nil {
				break
			}
		}
		return object, err
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			place := field + "[" + strconv.Itoa(i) + "]"
			d.scenario.lines[place] = item.Line
			if items[i], err = d.plain(item, place); err != nil {
				break
			}
		}
		return items, err
	case tag == "!!null":
		return nil, nil
	case tag == "!!bool":
		return strings.EqualFold(node.Value, "true"), nil
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		return json.Number(node.Value), nil
	}
	return node.Value, nil
}
