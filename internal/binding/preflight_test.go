package binding

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

func TestAnImageMustFitItsLaunchTemplate(t *testing.T) {
	now := fleet.Image{ID: imageA, State: "available", Architecture: "x86_64", RootDevice: "/dev/xvda", RootSize: 8}
	for name, c := range map[string]struct {
		alter       func(*fleet.ImageRef, *fleet.Image)
		code, words string
	}{
		"fits":                {func(*fleet.ImageRef, *fleet.Image) {}, "", ""},
		"pending":             {func(_ *fleet.ImageRef, i *fleet.Image) { i.State = "pending" }, "image-unavailable", "pending"},
		"not allowed":         {func(_ *fleet.ImageRef, i *fleet.Image) { i.Disallowed = true }, "image-not-allowed", ""},
		"arm":                 {func(_ *fleet.ImageRef, i *fleet.Image) { i.Architecture = "arm64" }, "wrong-architecture", "arm64"},
		"arm, types unknown":  {func(ref *fleet.ImageRef, i *fleet.Image) { ref.Architectures, i.Architecture = nil, "arm64" }, "wrong-architecture", "arm64"},
		"Windows":             {func(_ *fleet.ImageRef, i *fleet.Image) { i.Windows = true }, "wrong-platform", "Windows"},
		"uefi":                {func(_ *fleet.ImageRef, i *fleet.Image) { i.BootMode = "uefi" }, "wrong-boot-mode", "uefi"},
		"uefi preferred":      {func(_ *fleet.ImageRef, i *fleet.Image) { i.BootMode = "uefi-preferred" }, "", ""},
		"large snapshot":      {func(_ *fleet.ImageRef, i *fleet.Image) { i.RootSize = 21 }, "volume-too-small", "21 GiB"},
		"other root":          {func(_ *fleet.ImageRef, i *fleet.Image) { i.RootDevice = "/dev/sda1" }, "wrong-root-device", "/dev/sda1"},
		"other root, unsized": {func(ref *fleet.ImageRef, i *fleet.Image) { ref.Volumes, i.RootDevice = nil, "/dev/sda1" }, "", ""},
		"type supported": {func(_ *fleet.ImageRef, i *fleet.Image) {
			i.SupportedTypes, i.UnsupportedTypes = []string{"m7i.*", "t3.small"}, []string{"*.metal"}
		}, "", ""},
		"type not supported": {func(_ *fleet.ImageRef, i *fleet.Image) { i.SupportedTypes = []string{"m7i.*"} }, "wrong-instance-type", "t3.small"},
		"type barred": {func(_ *fleet.ImageRef, i *fleet.Image) {
			i.SupportedTypes, i.UnsupportedTypes = []string{"*"}, []string{"*.large"}
		}, "wrong-instance-type", "m7i.large"},
		"listed ids": {func(ref *fleet.ImageRef, _ *fleet.Image) { ref.AllowedValues = []string{imageA} }, "parameter-constraint", "Image"},
		"listed keys": {func(ref *fleet.ImageRef, _ *fleet.Image) {
			ref.Binding, ref.AllowedValues = fleet.SSMParameter, []string{alias}
		}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			ref := fleet.ImageRef{Binding: fleet.IDParameter, Parameter: "Image", Architectures: []string{"x86_64"},
				InstanceTypes: []string{"m7i.large", "t3.small"}, BootModes: []string{"legacy-bios"}, Volumes: map[string]int{"/dev/xvda": 20}}
			candidate := now
			candidate.ID = imageB
			c.alter(&ref, &candidate)
			expect(t, with(nil, Misfit(ref, &now, candidate)), c.code, c.words)
		})
	}
	expect(t, with(nil, Misfit(fleet.ImageRef{}, nil, fleet.Image{State: "available", Windows: true, Architecture: "arm64"})), "")
}

func TestAPatternMustMatchTheWholeValue(t *testing.T) {
	for pattern, want := range map[string]bool{"": true, "/golden/.*": true, "/golden": false, "x|/golden/web": true, "(?!x).*": true} {
		if got := Allows(fleet.ImageRef{AllowedPattern: pattern}, alias); got != want {
			t.Errorf("%q: got %t", pattern, got)
		}
	}
}

func TestRisks(t *testing.T) {
	for name, c := range map[string]struct {
		place, text string
		desired     int
		code, words string
	}{
		"none":                             {"@GROUP", "", 8, "", ""},
		"scaled out":                       {"@GROUP", "DesiredCapacity: 4", 8, "declared-capacity", "DesiredCapacity from 8 to 4"},
		"at its declared size":             {"@GROUP", "DesiredCapacity: 4", 4, "", ""},
		"bounds changed by hand":           {`MaxSize: "10"`, "MaxSize: 6", 4, "declared-capacity", "MaxSize from 10 to 6"},
		"a size that cannot be read":       {"@GROUP", "DesiredCapacity: '{{resolve:ssm:size}}'", 4, "declared-capacity", "DesiredCapacity"},
		"rebuilt smaller":                  {"@POLICY", "UpdatePolicy: {AutoScalingReplacingUpdate: {WillReplace: true}}", 4, "declared-capacity", "MinSize of 2"},
		"rebuilt at the same size":         {"@POLICY", "UpdatePolicy: {AutoScalingReplacingUpdate: {WillReplace: true}}", 2, "", ""},
		"rolled all at once":               {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {MaxBatchSize: 4}}", 4, "downtime", "MinInstancesInService"},
		"rolled in an unknown batch":       {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {MaxBatchSize: !Ref Secret}}", 4, "downtime", ""},
		"rolled most at once":              {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 2, MaxBatchSize: 3}}", 5, "downtime", "leave 2 of its 5"},
		"rolled half at once":              {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {MaxBatchSize: 2}}", 4, "", ""},
		"rolled with half kept":            {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 3, MaxBatchSize: 9}}", 6, "", ""},
		"rolled one of one":                {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {}}", 1, "downtime", ""},
		"rolled one of four":               {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {}}", 4, "", ""},
		"rolled while empty":               {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {}}", 0, "", ""},
		"rolled with one kept":             {"@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 1}}", 1, "", ""},
		"nodes with nothing to drain them": {"@GROUP", "Tags: [{Key: AmazonECSManaged}]", 4, "undrained-nodes", "termination"},
	} {
		t.Run(name, func(t *testing.T) {
			group := live("Group", "Template")
			group.Group.Capacity.Desired = c.desired
			member := filled(deployed(t, "web", edit(c.place, c.text)), Rules{}, group).Members[0]
			expect(t, Risks(member, policy.Policy{}, false), c.code, c.words, "accept")
		})
	}
	expect(t, Risks(fleet.Member{Nodes: "ECS"}, policy.Policy{}, true), "")
}

func TestPinNames(t *testing.T) {
	for got, want := range map[string]string{
		PinName("web", "/golden/web"):           "/amiroll/pins/web/golden.web",
		PinName("a b/c", "x_1.2:prod"):          "/amiroll/pins/a-b-c/_nx__1_.2_cprod",
		BorrowedPinName("web", "/golden/_next"): "/amiroll/pins/web/borrowed/golden.__next",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, name := range []string{alias, "/amiroll/pins/web", "/amiroll/pins/web/", "/amiroll/pins/web/a_b", "/amiroll/pins/web/x/y", "/amiroll/pins/web/_n"} {
		if decoded, _, ok := DecodePin(name); ok {
			t.Errorf("%s decodes to %q", name, decoded)
		}
	}
}

func TestAPinsNameGivesItsAliasBack(t *testing.T) {
	legal := regexp.MustCompile(`^[a-zA-Z0-9_./-]+$`)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`/?[nc_.:a-][nc_.:/a-]{0,12}`).Draw(t, "name")
		for pin, wantBorrowed := range map[string]bool{PinName("borrowed", name): false, BorrowedPinName("web", name): true} {
			if got, borrowed, ok := DecodePin(pin); got != name || borrowed != wantBorrowed || !ok || !legal.MatchString(pin) {
				t.Fatalf("%s gives %q, %t, %t", pin, got, borrowed, ok)
			}
		}
	})
}
