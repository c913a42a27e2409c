package api

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const example = `{"action": "status"}`

// Decode reads a request strictly, and checks it.
func Decode(payload []byte) (Request, error) {
	if len(payload) > MaxRequestSize {
		return Request{}, Invalid("the request has %d bytes, and the limit is %d: select by policy or alias, or send several", len(payload), MaxRequestSize)
	}
	payload = bytes.TrimSpace(asUTF8(payload))
	fields, err := splitObject(payload)
	if err != nil {
		return Request{}, err
	}
	var r Request
	if err := json.Unmarshal(payload, &r); err != nil {
		return Request{}, wrongType(err)
	}
	r.trim()
	if err := checkFields(r.Action, fields); err != nil {
		return Request{}, err
	}
	return r, r.check()
}

// asUTF8 undoes what Windows editors and shells do to a file.
func asUTF8(text []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(text, []byte("\xff\xfe")), bytes.HasPrefix(text, []byte("{\x00")):
		order = binary.LittleEndian
	case bytes.HasPrefix(text, []byte("\xfe\xff")), bytes.HasPrefix(text, []byte("\x00{")):
		order = binary.BigEndian
	}
	if order != nil {
		units := make([]uint16, len(text)/2)
		for i := range units {
			units[i] = order.Uint16(text[2*i:])
		}
		text = []byte(string(utf16.Decode(units)))
	}
	return bytes.TrimPrefix(text, []byte("\ufeff"))
}

// splitObject keeps each key as it is spelt, where encoding/json would ignore its case and let a repeat win.
func splitObject(payload []byte) (map[string]json.RawMessage, error) {
	if !utf8.Valid(payload) {
		return nil, Invalid("the request is not UTF-8: save it in that encoding. With the AWS CLI, add --cli-binary-format raw-in-base64-out")
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(payload, new(json.RawMessage))); bad && len(payload) > 0 {
		line := 1 + bytes.Count(payload[:min(int(syntax.Offset), len(payload))], []byte("\n"))
		return nil, Invalid("the request is not JSON (line %d: %v): send one object, such as %s", line, syntax, example)
	}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil, Invalid("the request must be a JSON object, such as %s", example)
	}
	fields := map[string]json.RawMessage{}
	for decoder.More() {
		token, err := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return nil, Invalid("the request is not JSON: %v", err)
		}
		if _, repeated := fields[key]; repeated {
			return nil, Invalid("%q is given twice: keep one", key)
		}
		fields[key] = value
	}
	return fields, nil
}

func wrongType(err error) error {
	mismatch, found := errors.AsType[*json.UnmarshalTypeError](err)
	if !found {
		return Invalid("the request cannot be read: %v", err)
	}
	field := strings.TrimPrefix(mismatch.Field, "Selector.")
	wanted := map[reflect.Kind]string{
		reflect.Bool: "true or false, without quotes", reflect.Int: "a whole number, without quotes",
		reflect.Slice: `a list, such as ["web"]`, reflect.String: "text in quotes", reflect.Struct: "an object",
	}[mismatch.Type.Kind()]
	if field == "for" || field == "timeout" {
		wanted = `a duration in quotes, such as "90s" or "2h"`
	}
	return Invalid("%q has a JSON %s where it needs %s", field, mismatch.Value, wanted)
}

func (r *Request) trim() {
	for _, text := range []*string{&r.Action, &r.ID, &r.By, &r.Reason, &r.Image, &r.For, &r.Timeout, &r.Since, &r.Until} {
		*text = strings.TrimSpace(*text)
	}
	for _, names := range r.lists() {
		for i, name := range names {
			names[i] = strings.TrimSpace(name)
		}
	}
}

func (r Request) lists() map[string][]string {
	return map[string][]string{
		"stacks": r.Stacks, "groups": r.Groups, "workloads": r.Workloads, "policies": r.Policies, "aliases": r.Aliases, "instances": r.Instances,
	}
}

func checkFields(action string, fields map[string]json.RawMessage) error {
	allowed, known := fieldsOf[action]
	if action == "" {
		return Invalid(`the request has no "action"%s`, Hint("", Actions()))
	} else if !known {
		return Invalid("there is no action %q%s", action, Hint(action, Actions()))
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key == "action" || key == "tf" {
			continue
		}
		if !slices.Contains(allowed, key) {
			return Invalid("%s does not take %q%s", action, key, Hint(key, append([]string{"action"}, allowed...)))
		}
		// A script's unset variable must never widen a change, or turn it to another image.
		empty := len(bytes.Trim(fields[key], "[]\" \t\r\n")) == 0
		if empty && (key == "image" || (key == "for" && action == ActionPause) || slices.Contains(selectorFields, key)) && action != ActionWait {
			return Invalid("%q is empty: give it a value, or leave it out", key)
		}
		if key == "max_parallel" && string(fields[key]) == "0" {
			return Invalid(`"max_parallel" is 0: give 1 or more, or leave it out to keep each policy's own`)
		}
	}
	return nil
}
