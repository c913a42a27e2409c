package policy

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
)

const day = 24 * time.Hour

// Decode reads one policy's JSON strictly and fills in the defaults. Its error is an *Error.
func Decode(name string, text []byte) (Policy, error) {
	if !policyName.pattern.MatchString(name) {
		return Policy{}, refuse(name, "", "the name does not suit an SSM document and a schedule: use %s", policyName.want)
	}
	if len(text) > MaxSize {
		return Policy{}, refuse(name, "", "it has %d bytes and an SSM parameter holds %d: select by tags, or split the policy", len(text), MaxSize)
	}
	raw, err := parseJSON(text)
	if err != nil {
		return Policy{}, refuse(name, "", "%v", err)
	}
	root := value{raw: raw, err: &Error{Policy: name}}
	policy := readPolicy(name, root)
	policy.Overrides = readOverrides(name, root)
	if root.failed() {
		return Policy{}, root.err
	}
	return policy, nil
}

// Default is a policy that states nothing, and selects nothing.
func Default() Policy { return readPolicy("", value{err: &Error{}}) }

func readPolicy(name string, v value) Policy {
	v.allow("select", "overrides", "keep_capacity", "windows", "freezes", "alias", "parameter", "publish_to", "mode", "min_image_age", "deadline",
		"publish_tier", "max_image_age", "stale_after", "after", "order", "bake", "max_parallel", "on_window_close", "alarms", "accept", "refresh", "gate",
		"edit_launch_templates", "image", "target_health")
	alias := readFollowed(v.get("alias"), v.get("image"))
	return Policy{
		Name:        name,
		Select:      readSelect(v.get("select")),
		Calendar:    window.Calendar{Windows: readWindows(v.get("windows")), Freezes: readFreezes(v.get("freezes"))},
		Alias:       alias,
		Parameter:   v.get("parameter").optionalName(parameterName),
		PublishTo:   readPublishTo(v.get("publish_to"), alias),
		PublishTier: map[string]string{"advanced": "Advanced"}[v.get("publish_tier").choice("default", "advanced")],
		Observe:     v.get("mode").choice("roll", "observe") == "observe",
		MinImageAge: v.get("min_image_age").duration(0, 0, window.MaxDuration),
		MaxImageAge: readMaxImageAge(v),
		Deadline:    v.get("deadline").duration(14*day, time.Minute, window.MaxDuration),
		StaleAfter:  v.get("stale_after").duration(60*day, time.Minute, window.MaxDuration),
		After:       readAfter(v.get("after"), name),
		Order:       readOrder(v.get("order")),
		Bake:        v.get("bake").duration(15*time.Minute, 0, window.MaxDuration),
		MaxParallel: v.get("max_parallel").number(5, 1, MaxCount),
		StopAtClose: v.get("on_window_close").choice("finish", "stop") == "stop",
		Alarms:      readAlarms(v.get("alarms")),
		Accept:      readAccept(v.get("accept")),
		Refresh:     readRefresh(v.get("refresh")),
		Gate:        readGate(v.get("gate")),

		EditLaunchTemplates: v.get("edit_launch_templates").flag(false),
		TargetHealth:        v.get("target_health").flag(true),
		KeepCapacity:        v.get("keep_capacity").flag(false),
	}
}

func readMaxImageAge(v value) time.Duration {
	oldest := v.get("max_image_age").duration(0, time.Minute, window.MaxDuration)
	if youngest := v.get("min_image_age").duration(0, 0, window.MaxDuration); oldest > 0 && oldest <= youngest {
		v.get("max_image_age").fail("no image could be both old enough and young enough: make it longer than min_image_age")
	}
	return oldest
}

func readSelect(v value) Select {
	v.allow("stacks", "groups", "tags", "except")
	s := Select{Stacks: v.get("stacks").names(stackName), Groups: v.get("groups").names(groupName)}
	s.Except = v.get("except").names(exceptedName)
	for _, name := range s.Except {
		if slices.Contains(s.Stacks, name) || slices.Contains(s.Groups, name) {
			v.get("except").fail("%q is also selected by name: keep it in one of the lists", name)
		}
	}
	s.Tags = readTags(v.get("tags"))
	if len(s.Stacks)+len(s.Groups)+len(s.Tags) == 0 {
		v.fail(`it selects nothing: give stacks, groups or tags, such as {"stacks": ["web"]}`)
	}
	return s
}

func readTags(v value) map[string]string {
	var tags map[string]string
	for _, key := range v.keys() {
		if tags == nil {
			tags = map[string]string{}
		}
		if key == "" {
			v.fail("a tag has no key: name it, or remove it")
		}
		// A null is no default here: leaving the tag out would select more.
		tags[key], _ = v.get(key).scalar("the tag's value")
	}
	return tags
}

func readWindows(v value) []window.Window {
	var windows []window.Window
	for _, item := range v.items() {
		item.allow("cron", "duration", "timezone")
		windows = append(windows, window.Window{
			Cron:     parsed(item.get("cron"), `a cron expression such as "0 2 ? * SUN *"`, window.ParseCron),
			Duration: parsed(item.get("duration"), "how long the window stays open, such as 4h", window.ParseLength),
			Zone:     readZone(item.get("timezone")),
		})
	}
	return windows
}

func readFreezes(v value) []window.Freeze {
	var freezes []window.Freeze
	for _, item := range v.items() {
		item.allow("from", "until", "timezone", "reason")
		first := parsed(item.get("from"), "the first frozen day, such as 2026-12-20", window.ParseDate)
		last := parsed(item.get("until"), "the last frozen day, such as 2027-01-04", window.ParseDate)
		zone, reason := readZone(item.get("timezone")), item.get("reason").text()
		if item.failed() {
			continue
		}
		freeze, err := window.NewFreeze(first, last, zone, reason)
		if err != nil {
			item.get("until").fail("%v", err)
		}
		freezes = append(freezes, freeze)
	}
	return freezes
}

func readZone(v value) *time.Location {
	if v.absent() {
		return time.UTC
	}
	return parsed(v, "a time zone such as Europe/Berlin", window.LoadZone)
}

var (
	amirollPath  = regexp.MustCompile(`(?:^|:parameter)/amiroll/`)
	reservedName = regexp.MustCompile(`(?i)^/?(?:aws|ssm)`)
	placeholder  = regexp.MustCompile(`\{\w+\}`)
)

func readAlias(v value) string {
	alias := v.optionalName(aliasName)
	switch {
	case amirollPath.MatchString(alias):
		v.fail("%q is one of amiroll's own parameters: name the one that your image pipeline writes", alias)
	case fleet.IsImageID(alias):
		v.fail("%q is an image: name the SSM parameter that holds it, such as /golden/web", alias)
	}
	return alias
}

func readPublishTo(v value, alias string) string {
	name := v.optionalName(ownParameter)
	switch {
	case amirollPath.MatchString(name):
		v.fail("%q is among amiroll's own parameters: use a name outside /amiroll/", name)
	case reservedName.MatchString(name):
		v.fail("SSM reserves names that start with aws or ssm: use another, such as /proved/web")
	case name != "" && strings.TrimPrefix(name, "/") == strings.TrimPrefix(alias, "/"):
		v.fail("%q is also the alias, so a proved image would overwrite a newer one: use another name", name)
	}
	return name
}

func readAfter(v value, self string) []string {
	names := v.names(policyName)
	if slices.Contains(names, self) {
		v.fail("the policy would wait for itself: remove %q", self)
	}
	return names
}

func readOrder(v value) []string {
	names := v.names(workloadName)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			v.fail("%q is listed twice: keep one", name)
		}
	}
	return names
}

func readAlarms(v value) []string {
	var names []string
	for _, item := range v.items() {
		name := item.name(alarmName)
		if strings.HasPrefix(name, "arn:") {
			item.fail("this is an ARN: write the alarm's name, which follows \":alarm:\"")
		}
		for _, found := range placeholder.FindAllString(name, -1) {
			if found != workloadPlaceholder {
				item.fail("%s would not be replaced: the only placeholder is %s", found, workloadPlaceholder)
			}
		}
		names = append(names, name)
	}
	return names
}

func readAccept(v value) []string {
	var risks []string
	for _, item := range v.items() {
		risks = append(risks, item.oneOf(Risks...))
	}
	return risks
}

func readRefresh(v value) Refresh {
	v.allow("strategy", "min_healthy", "max_healthy", "checkpoints", "checkpoint_delay", "warmup", "monitoring_time", "protected", "standby")
	r := Refresh{
		MinHealthy:      v.get("min_healthy").number(100, 0, 100),
		MaxHealthy:      v.get("max_healthy").number(110, 100, 200),
		Checkpoints:     readCheckpoints(v.get("checkpoints")),
		CheckpointDelay: v.get("checkpoint_delay").duration(5*time.Minute, 0, MaxCheckpointDelay),
		Warmup:          v.get("warmup").duration(0, MinGateWait, MaxGateWait),
		MonitoringTime:  v.get("monitoring_time").duration(0, time.Minute, MaxMonitoringTime),
		Protected:       v.get("protected").choice("wait", "ignore", "refresh"),
		Standby:         v.get("standby").choice("wait", "ignore", "terminate"),
	}
	if strategy := v.get("strategy"); !strategy.absent() {
		r.Strategy = strategy.oneOf(LaunchFirst, TerminateFirst)
	}
	r.StatesPercentages = !v.get("min_healthy").absent() || !v.get("max_healthy").absent()
	r.StatesProtected = !v.get("protected").absent()
	if r.MaxHealthy-r.MinHealthy > 100 && !v.get("min_healthy").failed() {
		v.get("max_healthy").fail("%d is more than 100 above min_healthy, which Auto Scaling refuses: use at most %d, or raise min_healthy",
			r.MaxHealthy, r.MinHealthy+100)
	}
	return r
}

func readCheckpoints(v value) []int {
	var percents []int
	for i, item := range v.items() {
		percents = append(percents, item.between(1, 100))
		if i > 0 && percents[i] <= percents[i-1] {
			v.fail("%d follows %d: list each percentage once, in ascending order", percents[i], percents[i-1])
		}
	}
	if len(percents) > 0 && percents[len(percents)-1] != 100 {
		v.fail("the refresh would stop at %d%% and leave old instances: end the list with 100", percents[len(percents)-1])
	}
	return percents
}
