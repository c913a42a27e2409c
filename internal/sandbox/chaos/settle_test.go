package chaos_test

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/chaos"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func TestAWorkloadThatStaysBehindIsFound(t *testing.T) {
	const text = `
start: 2027-01-04T08:45:00Z
run_for: 1h
images: {ami-0aaaaaaaaaaaaaaa0: {}, ami-0aaaaaaaaaaaaaaa1: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaa0}
stacks: {web: {template: ssm.json, parameters: {Image: /golden/web}}}
policies: {first: {select: {stacks: [web]}, windows: [{cron: "0 9 * * ? *", duration: 1h}]}}
timeline:
  - {after: 1m, set_parameter: {name: /golden/web, value: ami-0aaaaaaaaaaaaaaa1}}
  - {after: 2m, outage: {service: roller, for: 3h}}
`
	parsed, err := scenario.Parse(text, chaos.Template)
	if err != nil {
		t.Fatal(err)
	}
	found, err := chaos.Run(parsed, nil)
	if err != nil || len(found) != 1 || found[0].Kind != "never-settled" || !strings.Contains(found[0].Message, "outside-window") {
		t.Errorf("got %v, %v", found, err)
	}
}

var tenthDay = time.Date(2027, 1, 14, 0, 0, 0, 0, time.UTC)

func TestShrinkEndsALongPlotOnTheDayThatItFails(t *testing.T) {
	shrunk := chaos.Shrink(chaos.GenerateLong(5), func(p chaos.Plot) (time.Time, bool) {
		return tenthDay, strings.Count(p.Text(), "set_parameter") >= 2
	})
	if shrunk.RunFor != 10*24*time.Hour || len(shrunk.Timeline) != 2 || len(shrunk.Images) > 4 {
		t.Errorf("got\n%s", shrunk.Text())
	}
}

func TestShrinkKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	plot := chaos.Generate(3)
	shrunk := chaos.Shrink(plot, func(p chaos.Plot) (time.Time, bool) { return tenthDay, strings.Contains(p.Text(), "set_parameter") })
	if len(shrunk.Timeline) != 1 || len(shrunk.Stacks)+len(shrunk.Groups)+len(shrunk.Policies)+len(shrunk.Faults) > 0 {
		t.Errorf("got\n%s", shrunk.Text())
	}
	if plot.Text() != chaos.Generate(3).Text() {
		t.Error("the original has changed")
	}
}
