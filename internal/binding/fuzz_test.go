package binding

import (
	"encoding/json"
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
)

func FuzzAnalyze(f *testing.F) {
	f.Add([]byte(edit()))
	f.Add([]byte(imageID(overridable, "@POLICY", "UpdatePolicy: !If [Hidden, {AutoScalingRollingUpdate: {}}, {}]")))
	f.Add([]byte(parent("Image: !Ref Key", "")))
	f.Fuzz(func(t *testing.T, template []byte) {
		root := &Family{Analysis: Analyze(template, fleet.Stack{})}
		first, _ := json.Marshal(root.Analysis)
		if second, _ := json.Marshal(Analyze(template, fleet.Stack{})); string(first) != string(second) {
			t.Errorf("two analyses differ:\n%s\n%s", first, second)
		}
		w := filled(root, Rules{Alias: alias})
		if ref := w.Members[0].ImageRefs[0]; ref.Parameter == "" && len(w.Problems) == 0 {
			t.Errorf("%+v can be neither driven nor explained", ref)
		}
		composed := Compose(root, Rules{})
		for _, path := range composed.GroupPaths {
			if len(composed.Traces(path)) == 0 {
				t.Errorf("%s has no trace", path)
			}
		}
	})
}
