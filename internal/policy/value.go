package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/window"
)

// value is one place in a policy's JSON. Its readers note mistakes and carry on, so that one
// error can list them all. A null is the same as a missing key: Terraform writes one for each unset attribute.
type value struct {
	path string
	raw  any
	err  *Error
}

func (v value) absent() bool { return v.raw == nil }

// fail notes a mistake, unless it would only follow from one already noted at, above or below this place.
func (v value) fail(format string, args ...any) {
	for _, mistake := range v.err.Mistakes {
		if within(v.path, mistake.Field) || within(mistake.Field, v.path) {
			return
		}
	}
	v.err.Mistakes = append(v.err.Mistakes, Mistake{Field: v.path, Message: fmt.Sprintf(format, args...)})
}

func within(path, outer string) bool {
	return outer == "" || path == outer || strings.HasPrefix(path, outer+".") || strings.HasPrefix(path, outer+"[")
}

// failed reports whether a mistake has been noted at or below this place.
func (v value) failed() bool {
	return slices.ContainsFunc(v.err.Mistakes, func(mistake Mistake) bool { return within(mistake.Field, v.path) })
}

// expected notes that the value is not what belongs here.
func (v value) expected(want string) {
	switch raw := v.raw.(type) {
	case nil:
		v.fail("there is no value: write %s", want)
	case repeated:
		v.fail("the key is there twice: keep one")
	case map[string]any:
		v.fail("an object does not fit here: write %s", want)
	case []any:
		v.fail("a list does not fit here: write %s", want)
	default:
		v.fail("%.80q does not fit here: write %s", fmt.Sprint(raw), want)
	}
}

var plainKey = regexp.MustCompile(`^[\w:/-]{1,60}$`)

func (v value) get(key string) value {
	members, _ := v.raw.(map[string]any)
	path := key
	if !plainKey.MatchString(key) {
		path = fmt.Sprintf("%.60q", key)
	}
	if v.path != "" {
		path = v.path + "." + path
	}
	return value{path: path, raw: members[key], err: v.err}
}

// keys are an object's keys, sorted.
func (v value) keys() []string {
	members, ok := v.raw.(map[string]any)
	if !ok && !v.absent() {
		v.expected("an object in { }")
	}
	return slices.Sorted(maps.Keys(members))
}

// allow checks that the value is an object with no other keys than these.
func (v value) allow(known ...string) {
	for _, key := range v.keys() {
		if slices.Contains(known, key) {
			continue
		}
		if near, ok := Nearest(key, known); ok {
			v.get(key).fail("unknown key: did you mean %q?", near)
		} else {
			v.get(key).fail("unknown key: remove it, or use one of %s", strings.Join(known, ", "))
		}
	}
}

func (v value) items() []value {
	list, ok := v.raw.([]any)
	if !ok && !v.absent() {
		v.expected("a list in [ ]")
	}
	items := make([]value, len(list))
	for i, raw := range list {
		items[i] = value{path: fmt.Sprintf("%s[%d]", v.path, i), raw: raw, err: v.err}
	}
	return items
}

// scalar reads a string, number or bool as text, since Terraform and YAML convert freely among them.
func (v value) scalar(want string) (string, bool) {
	switch v.raw.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(v.raw), true
	default:
		v.expected(want)
		return "", false
	}
}

// text is empty if the value is absent.
func (v value) text() string {
	if v.absent() {
		return ""
	}
	text, _ := v.scalar("a string")
	return text
}

// form is a rule for a name, and the same in words.
type form struct {
	pattern *regexp.Regexp
	want    string
}

func (v value) name(f form) string {
	text, ok := v.scalar(f.want)
	if ok && !f.pattern.MatchString(text) {
		v.expected(f.want)
	}
	return text
}

func (v value) optionalName(f form) string {
	if v.absent() || v.raw == "" {
		return ""
	}
	return v.name(f)
}

func (v value) names(f form) []string {
	var names []string
	for _, item := range v.items() {
		names = append(names, item.name(f))
	}
	return names
}

func (v value) oneOf(choices ...string) string {
	want := strings.Join(choices[:len(choices)-1], ", ") + " or " + choices[len(choices)-1]
	text, ok := v.scalar(want)
	if ok && !slices.Contains(choices, text) {
		v.expected(want)
	}
	return text
}

func (v value) choice(fallback string, others ...string) string {
	if v.absent() {
		return fallback
	}
	return v.oneOf(append([]string{fallback}, others...)...)
}

func (v value) flag(fallback bool) bool {
	if v.absent() {
		return fallback
	}
	return v.oneOf("true", "false") == "true"
}

func (v value) between(low, high int) int {
	want := fmt.Sprintf("a whole number from %d to %d", low, high)
	text, _ := v.scalar(want)
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(text), ".0"))
	if err != nil || number < low || number > high {
		v.expected(want)
	}
	return number
}

func (v value) number(fallback, low, high int) int {
	if v.absent() {
		return fallback
	}
	return v.between(low, high)
}

func (v value) duration(fallback, low, high time.Duration) time.Duration {
	if v.absent() {
		return fallback
	}
	duration := parsed(v, "a duration such as 90s, 4h or 7d", window.ParseDuration)
	if duration < low || duration > high {
		v.expected(fmt.Sprintf("a duration from %s to %s", window.FormatDuration(low), window.FormatDuration(high)))
	}
	return duration
}

// parsed reads a required value with a parser whose errors give the fix.
func parsed[T any](v value, want string, parse func(string) (T, error)) (result T) {
	if text, ok := v.scalar(want); ok {
		var err error
		if result, err = parse(text); err != nil {
			v.fail("%v", err)
		}
	}
	return result
}
