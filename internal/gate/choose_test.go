package gate

import (
	"testing"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/policy"
)

func TestChoosingAPolicyForAGroupWithNoGateConfig(t *testing.T) {
	const web = `"select": {"groups": ["web"]}`
	for name, test := range map[string]struct {
		texts      map[string]string
		policy     string
		mode       string
		unreadable bool
	}{
		"unselected":                  {texts: map[string]string{"a": `{"select": {"groups": ["api"]}, "gate": {"mode": "off"}}`}, mode: "probe"},
		"selected":                    {texts: map[string]string{"a": `{` + web + `, "gate": {"mode": "off"}}`}, policy: "a", mode: "off"},
		"observed":                    {texts: map[string]string{"a": `{` + web + `, "mode": "observe"}`}, policy: "a", mode: "off"},
		"of two, the one enforcing":   {texts: map[string]string{"a": `{` + web + `, "gate": {"enforce": false}}`, "b": `{` + web + `}`}, policy: "b", mode: "probe"},
		"its own is broken":           {texts: map[string]string{"a": `{` + web + `, "gaet": {}}`}, mode: "probe", unreadable: true},
		"a broken one might be its":   {texts: map[string]string{"a": `{"select": `}, mode: "probe", unreadable: true},
		"another group's is broken":   {texts: map[string]string{"a": `{"select": {"groups": ["api"]}, "gaet": {}}`}, mode: "probe"},
		"a good one beside a garbled": {texts: map[string]string{"a": `{`, "b": `{` + web + `}`}, policy: "b", mode: "probe"},
	} {
		got := policyTexts{test.texts, policy.Load(test.texts)}.choose(admission.Rules{Gate: policy.DefaultGate()},
			func(s policy.Select) bool { return s.MatchesGroup("web", nil) })
		if got.Subject.Policy != test.policy || got.Gate.Mode != test.mode || (got.Unreadable != nil) != test.unreadable {
			t.Errorf("%s: got policy %q, mode %s, unreadable: %v", name, got.Subject.Policy, got.Gate.Mode, got.Unreadable)
		}
	}
}
