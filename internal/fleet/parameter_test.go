package fleet

import "testing"

func TestAKeyIsSplitFromItsVersionOrLabel(t *testing.T) {
	const shared = "arn:aws:ssm:us-east-1:123456789012:parameter/golden"
	for key, want := range map[string]struct {
		name    string
		version bool
	}{
		"/golden/web": {"/golden/web", false}, "/golden/web:12": {"/golden/web", true}, "/golden/web:v1.2-rc": {"/golden/web", false},
		shared: {shared, false}, shared + ":3": {shared, true},
	} {
		if name, version := ParameterName(key), NamesVersion(key); name != want.name || version != want.version {
			t.Errorf("%s gives %s and %t", key, name, version)
		}
	}
}
