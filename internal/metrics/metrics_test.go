package metrics

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/settings"
)

func TestLinesAreInTheEmbeddedFormat(t *testing.T) {
	at := time.UnixMilli(1799053200123)
	const start = `"_aws":{"Timestamp":1799053200123,"CloudWatchMetrics":[{"Namespace":"amiroll","Dimensions":`
	for name, test := range map[string]struct {
		write func(Writer) error
		want  string
	}{
		"install": {
			func(w Writer) error { return w.Write(at, "", Count("Heartbeat", 1)) },
			`{"Heartbeat":1,"Install":"ops",` + start + `[["Install"]],"Metrics":[{"Name":"Heartbeat","Unit":"Count"}]}]}}` + "\n",
		},
		"install and policy": {
			func(w Writer) error { return w.Write(at, "prod", Seconds("BootSeconds", 1500*time.Millisecond)) },
			`{"BootSeconds":1.5,"Install":"ops","Policy":"prod",` + start +
				`[["Install"],["Install","Policy"]],"Metrics":[{"Name":"BootSeconds","Unit":"Seconds"}]}]}}` + "\n",
		},
		"policy alone": {
			func(w Writer) error { return w.WritePolicy(at, "prod", Count("Behind", 0)) },
			`{"Behind":0,"Install":"ops","Policy":"prod",` + start +
				`[["Install","Policy"]],"Metrics":[{"Name":"Behind","Unit":"Count"}]}]}}` + "\n",
		},
		"no values": {func(w Writer) error { return w.Write(at, "prod") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			if err := test.write(Writer{Out: &out, Install: "ops"}); err != nil {
				t.Fatal(err)
			}
			if out.String() != test.want {
				t.Errorf("got  %swant %s", out.String(), test.want)
			}
		})
	}
}

func TestALowerLevelLeavesMetricsOut(t *testing.T) {
	for level, want := range map[string][]string{
		settings.AllMetrics:     {"Admitted", "Overdue", "Overdue", "Behind", "Failed", "Blocked"},
		settings.InstallMetrics: {"Admitted", "Overdue", "Behind", "Failed"},
		settings.AlarmMetrics:   {"Overdue", "Failed"},
	} {
		var out strings.Builder
		w := Writer{Out: &out, Install: "ops", Level: level}
		for _, err := range []error{
			w.Write(time.Time{}, "prod", Count("Admitted", 1)), w.WritePolicy(time.Time{}, "prod", Count("Overdue", 1)),
			w.Write(time.Time{}, "", Count("Overdue", 1), Count("Behind", 1), Count("Failed", 0), Count("Blocked", 0)),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if got := matches(`"Name":"(\w+)"`, out.String()); !slices.Equal(got, want) || strings.Contains(out.String(), "Policy") != (level == settings.AllMetrics) {
			t.Errorf("%s: got %s", level, out.String())
		}
	}
}

func TestTheLowestLevelHasJustTheMetricsOfTheModulesAlarms(t *testing.T) {
	module, err := os.ReadFile("../../terraform/alarms.tf")
	if err != nil {
		t.Fatal(err)
	}
	watched := matches(`"amiroll", metric = "(\w+)"`, string(module))
	if !slices.Equal(slices.Sorted(slices.Values(watched)), slices.Sorted(slices.Values(alarmed))) {
		t.Errorf("the alarms watch %v, and the level has %v", watched, alarmed)
	}
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
