package scan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/scan/starter"
)

func TestNoSecretIsWritten(t *testing.T) {
	found := scanned(t, uninstalled(t, shapes(t)))
	files, _, warnings := written(t, found)
	printed, err := json.Marshal(found)
	check(t, err)
	files["the JSON"] = string(printed)
	for path, text := range files {
		if strings.Contains(text, "hunter2") {
			t.Errorf("%s has a secret", path)
		}
	}
	if !strings.Contains(warnings[0], "secrets") || files["templates/Web.yaml"] == "" {
		t.Errorf("it writes %v and warns %v", files.Paths(), warnings)
	}
}

func TestNamesAndTagsStayText(t *testing.T) {
	names := []string{
		`${file("x")}`, `%{ if true }`, `$${a}`, `a"b\`, "for", "null", "true", "no", "<<", "007", "1e3", "2027-01-04", "*ref", "&a", "!Ref x",
		"a # b", "- a", "{a}", "[a]", "a'b", "{{resolve}}", "~", "é😀", "/* a */", "../../a",
	}
	given := shapes(t)
	given.Stacks, given.Groups, given.Timeline = nil, map[string]scenario.Group{}, nil
	tags := map[string]string{"lines": "a\r\nb: c \n", "blank": "", "steers": "\x1b[2J\u202e\u00a0\u2028\t"}
	for _, name := range names {
		tags[name] = name
		// Each needs an override, and so is a key too.
		given.Groups[name] = scenario.Group{Instance: scenario.Instance{Image: "ami-0c000000000000001", Tags: tags}, ProtectNew: true}
	}
	found := scanned(t, uninstalled(t, given))
	files, rehearsal, _ := written(t, found)
	for _, name := range names {
		same(t, "the tags of "+name, rehearsal.Groups[name].Tags, tags)
	}
	same(t, "rolled", len(rolledIn(t, rehearsal)), len(names))

	file, problems := hclsyntax.ParseConfig([]byte(files[starter.ModuleFile]), starter.ModuleFile, hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems, files[starter.ModuleFile])
	}
	blocks := file.Body.(*hclsyntax.Body).Blocks
	value, problems := blocks[len(blocks)-1].Body.Attributes["policies"].Expr.Value(nil)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	same(t, "policies", asJSON(t, ctyjson.SimpleJSONValue{Value: value}), asJSON(t, found.Policies))
}

func asJSON(t *testing.T, value any) (decoded any) {
	t.Helper()
	text, err := json.Marshal(value)
	check(t, err)
	check(t, json.Unmarshal(text, &decoded))
	return decoded
}

func TestWhatTheSandboxCannotCreateIsLeftOutAndNamed(t *testing.T) {
	given := shapes(t)
	given.Stacks, given.Timeline = map[string]scenario.Stack{"web": given.Stacks["web"], "feeder": given.Stacks["feeder"]}, nil
	given.Groups = map[string]scenario.Group{"fed": given.Groups["fed"]}
	found := scanned(t, uninstalled(t, given))
	for id, text := range found.Facts.Stacks {
		if strings.Contains(id, "feeder") {
			text.Template = strings.Replace(text.Template, "!Ref Image", "!FindInMap [Elsewhere, a, b]", 1)
			found.Facts.Stacks[id] = text
		}
	}
	_, rehearsal, warnings := written(t, found)
	if len(warnings) != 2 || !strings.Contains(warnings[1], "leaves out feeder") {
		t.Errorf("it warns %v", warnings)
	}
	same(t, "rolled", rolledIn(t, rehearsal), []string{"web/Group"})
}
