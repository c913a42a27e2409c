package fleet

import (
	"reflect"
	"strings"
	"testing"
)

func TestAPatternsTextIsReadBack(t *testing.T) {
	pattern := ImagePattern{Owners: []string{"111122223333", "self"}, Name: "a/b: 100%, c+d-?*", Architecture: "arm64", Tags: map[string]string{"ec2:SharedTag/a b": "x:y,z&="}}
	got, ok := ParseImagePattern(pattern.String())
	if !ok || !reflect.DeepEqual(got, pattern) || strings.Contains(pattern.String(), ",") {
		t.Errorf("%s is read as %+v", pattern, got)
	}
	for _, parameter := range []string{"image", "image:3", "image:label", "/image:a:b", "image::name"} {
		if IsImagePattern(parameter) {
			t.Errorf("%s is taken for a pattern", parameter)
		}
	}
}
