package stacks

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
)

func number(n int) cfn.Value { return cfn.Text(strconv.Itoa(n)) }

// whole reads a number that may be left out.
func whole(value cfn.Value) *int {
	if n, ok := value.Int(); ok {
		return &n
	}
	return nil
}

func wholeOr(value cfn.Value, usual int) int { return *cmp.Or(whole(value), &usual) }

func seconds(value cfn.Value) time.Duration { return time.Duration(wholeOr(value, 0)) * time.Second }

func truth(value cfn.Value) bool {
	is, _ := value.Bool()
	return is
}

func present(value cfn.Value) bool { return value.Kind != cfn.Absent }

// texts reads a list, or a single string as a list of one.
func texts(value cfn.Value) []string {
	if value.Kind == cfn.String {
		return []string{value.Text}
	}
	var all []string
	for _, item := range value.Items {
		all = append(all, item.Text)
	}
	return all
}

func tagsOf(list cfn.Value) map[string]string {
	tags := map[string]string{}
	for _, tag := range list.Items {
		tags[tag.Get("Key").Text] = tag.Get("Value").Text
	}
	return tags
}

// period reads a duration such as PT1H30M.
func period(value cfn.Value, usual time.Duration) (time.Duration, error) {
	if !present(value) {
		return usual, nil
	}
	text, isPeriod := strings.CutPrefix(value.Text, "PT")
	d, err := time.ParseDuration(strings.ToLower(text))
	if !isPeriod || err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a duration such as PT15M", value.Text)
	}
	return d, nil
}
