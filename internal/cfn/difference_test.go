package cfn_test

import (
	"testing"

	"github.com/amiroll/amiroll/internal/cfn"
)

func TestADifferenceIsNamedByItsPath(t *testing.T) {
	parse := func(text string) *cfn.Template {
		parsed, err := cfn.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	deployed := parse("Resources: {Queue: {Type: Q, Properties: {Name: !Ref N, Tags: [1, b]}}}")
	for text, want := range map[string]string{
		`{"Description": "d", "Resources": {"Queue": {"Properties": {"Tags": [1, "b"], "Name": {"Ref": "N"}}, "Type": "Q"}}}`: "",

		"Resources: {Queue: {Type: Q, Properties: {Name: !Ref M, Tags: [1, b]}}}":                             "Resources.Queue.Properties.Name.Ref",
		"Resources: {Queue: {Type: Q, Properties: {Name: !Ref N, Tags: [1, c]}}}":                             "Resources.Queue.Properties.Tags[1]",
		"Resources: {Queue: {Type: Q, Properties: {Name: !Ref N, Tags: [1]}}}":                                "Resources.Queue.Properties.Tags",
		"Resources: {Queue: {Type: Q, Properties: {Tags: [1, b]}}}":                                           "Resources.Queue.Properties.Name",
		"{Resources: {Queue: {Type: Q, Properties: {Name: !Ref N, Tags: [1, b]}}}, Outputs: {A: {Value: a}}}": "Outputs",
	} {
		if got, back := deployed.Difference(parse(text)), parse(text).Difference(deployed); got != want || back != want {
			t.Errorf("%s: got %q and %q, want %q", text, got, back, want)
		}
	}
}
