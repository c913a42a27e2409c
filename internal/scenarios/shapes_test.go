package scenarios

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

const (
	sharedAlias = "arn:aws:ssm:us-east-1:210987654321:parameter/golden/shared"
	publicAlias = "/aws/service/debian/release/12/latest/amd64"
	nested      = "stacks: {web: {template: root.yaml, nested: {network.yaml: network.yaml, cluster.yaml: cluster.yaml, storage.yaml: storage.yaml}}}"
)

// shape is a workload named web, with one group that follows one alias.
type shape struct {
	text string
	// alias is /golden/web unless given, and inJSON makes it hold an object.
	alias  string
	inJSON bool
	// warm is the size of the warm pool, beside three instances in service.
	warm int
}

func (s shape) publish(w *world, image string) {
	if s.inJSON {
		image = `{"schema_version": 1, "image_id": "` + image + `"}`
	}
	if s.alias == "" {
		s.alias = alias
	}
	w.Parameters.Set(s.alias, image, "")
}

func keyedOn(key string) string {
	return "{stacks: {web: {template: plain, parameters: {Image: '" + key + "'}}}, parameters: {'" + key + "': ami-old}}"
}

const jsonAlias = `/golden/json: '{"image_id": "ami-old"}'`

var shapes = map[string]shape{
	"stack on an alias":       {text: onAlias},
	"stack on a pin":          {text: onPin},
	"stack with an id":        {text: onID},
	"inline hook":             {text: web("inline")},
	"override parameter":      {text: "{stacks: {web: {template: override}}, policies: {prod: {alias: /golden/web, parameter: Override}}}"},
	"launch configuration":    {text: web("configuration.yaml")},
	"lone group on a pin":     {text: loneOnPin},
	"launch-time in a stack":  {text: "{stacks: {web: {template: launch-time}}, parameters: {" + webPin + ": ami-old}}"},
	"nested, passing the id":  {text: nested},
	"nested, passing the key": {text: "stacks: {web: {template: root-with-key.yaml, nested: {cluster.yaml: plain}}}"},
	"SAM":                     {text: web("sam")},
	"SAM that misses values":  {text: "{stacks: {web: {template: sam}}, readings: {sam-previous-template-misses-values: true}}"},
	"SAM too long to resend":  {text: web("sam-large")},
	"language extensions":     {text: web("language-extensions")},
	"named IAM role":          {text: web("named-role")},
	"service role":            {text: "stacks: {web: {template: plain, role: 'arn:aws:iam::123456789012:role/deploy'}}"},
	"warm pool":               {text: web("warm"), warm: 2},
	"lone group's warm pool": {warm: 2, text: "{groups: {web: {image: 'resolve:ssm:" + webPin +
		"', desired: 3, warm_pool: {min: 2, max_prepared: 2}}}, parameters: {" + webPin + ": ami-old}}"},
	"shared alias by ARN":    {text: keyedOn(sharedAlias), alias: sharedAlias},
	"public alias":           {text: keyedOn(publicAlias), alias: publicAlias},
	"JSON alias, with an id": {alias: "/golden/json", inJSON: true, text: "{stacks: {web: {template: id}}, parameters: {" + jsonAlias + "}, policies: {prod: {alias: /golden/json}}}"},
	"JSON alias, on a pin": {alias: "/golden/json", inJSON: true, text: "{stacks: {web: {template: plain, parameters: {Image: /amiroll/pins/web/golden.json}}}, " +
		"parameters: {/amiroll/pins/web/golden.json: ami-old, " + jsonAlias + "}}"},
}

func TestEachShapeTakesAGoodImageOnceAndInItsWindow(t *testing.T) {
	each(t, shapes, func(t *testing.T, s shape) {
		w := newWorld(t, s.text)
		w.wantCurrent("web", oldImage)
		s.publish(w, newImage)
		w.runTo("00:59")
		w.wantPhase("web", waiting, "2027-01-04T01:00:00Z")
		w.wantOn("web", oldImage)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 3+s.warm)
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
		w.wantEvents("web", "started", "finished")
		w.wantNoChangeSetsLeft()
	})
}

func TestEachShapeShedsABadImageAndThenTakesItsMend(t *testing.T) {
	each(t, shapes, func(t *testing.T, s shape) {
		w := newWorld(t, s.text)
		s.publish(w, badImage)
		w.runTo("01:45")
		w.wantRolledBack("web", badImage)
		w.wantNeverServed("web", badImage)
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
		good := times(w, func(l compute.InstanceTerminated) bool { return l.Image == oldImage && l.Why != compute.ByHand })
		want(w, "good instances replaced by the rollback", len(good), 0)
		s.publish(w, newerImage)
		w.runTo("03:00")
		w.wantCurrent("web", newerImage)
		w.wantEvents("web", "started", "rolled-back", "started", "finished")
		w.wantNoChangeSetsLeft()
	})
}

func TestASAMTemplateIsSentAgainOnlyIfItsChangeSetMissesTheImage(t *testing.T) {
	each(t, map[string]bool{"misses values": true, "sees values": false}, func(t *testing.T, misses bool) {
		w := newWorld(t, web("sam"), fmt.Sprintf("readings: {sam-previous-template-misses-values: %t}", misses))
		w.publish(newImage)
		w.runTo("01:05")
		sent := inputs[*cloudformation.CreateChangeSetInput](w)
		want(w, "the first change set has a template", sent[0].TemplateBody != nil, false)
		want(w, "the last change set has a template", sent[len(sent)-1].TemplateBody != nil, misses)
		want(w, "the launch image", w.group("web").LaunchImage(), newImage)
	})
}

func TestALongSAMTemplateThatMissesValuesIsBlockedAndNeverCalledCurrent(t *testing.T) {
	w := story(t, web("sam-large"), "readings: {sam-previous-template-misses-values: true}")
	w.publish(newImage)
	w.runTo("03:00")
	w.wantPhase("web", blocked, "51,200")
	w.wantLaunched("web", 0)
	w.wantNoChangeSetsLeft()
}

func TestAPinOfTheWrongDataTypeLaunchesNothingAndBarsNothing(t *testing.T) {
	w := story(t, loneOnPin)
	w.Parameters.Set(webPin, oldImage, "text")
	w.publish(newImage)
	w.runTo("06:30")
	w.wantLaunched("web", 0)
	w.wantParameter(webPin, oldImage)
	w.wantMentions("the reason", w.status("web").Reason+problemsText(w.status("web").Warnings), "aws:ec2:image")
	w.Parameters.Set(webPin, oldImage, "aws:ec2:image")
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
}

func TestAMixedGroupMovesEachArchitectureOnItsOwnAlias(t *testing.T) {
	w := story(t, web("mixed.yaml"))
	w.publish(newImage)
	w.Parameters.Set("/golden/arm", newArmImage, "")
	w.runTo("02:00")
	w.wantPhase("web", current)
	w.wantOn("web", newImage, newArmImage)
	w.wantLaunched("web", 4)
	w.wantEvents("web", "started", "finished")
}

func TestAMixedGroupBarsOnlyTheArchitectureThatFailed(t *testing.T) {
	w := story(t, web("mixed.yaml"))
	w.publish(newImage)
	w.Parameters.Set("/golden/arm", badArmImage, "")
	w.runTo("04:00")
	w.wantPhase("web", rolledBack, badArmImage)
	w.wantOn("web", newImage, oldArmImage)
	w.wantNeverServed("web", badArmImage)
}

func TestOneAliasOfSeveralMovesOnlyItsOwnGroup(t *testing.T) {
	w := story(t, web("two-groups.yaml"))
	w.Parameters.Set("/golden/api", newImage, "")
	w.runTo("02:00")
	w.wantPhase("web", current)
	w.wantOn("web/Api", newImage)
	w.wantOn("web/Front", oldImage)
	w.wantLaunched("web/Front", 0)
}

func TestSeveralAliasesMoveInOneUpdate(t *testing.T) {
	w := story(t, web("two-groups.yaml"))
	w.publish(newImage)
	w.Parameters.Set("/golden/api", newerImage, "")
	w.runTo("02:00")
	w.wantPhase("web", current)
	w.wantOn("web/Front", newImage)
	w.wantOn("web/Api", newerImage)
	want(w, "updates", w.updatesByAmiroll("web"), 1)
}

func TestABadImageOnOneAliasDoesNotKeepTheOtherUnpatched(t *testing.T) {
	w := story(t, web("two-groups.yaml"))
	w.publish(newImage)
	w.Parameters.Set("/golden/api", badImage, "")
	w.runTo("04:00")
	w.wantPhase("web", rolledBack, badImage)
	w.wantOn("web/Front", newImage)
	w.wantOn("web/Api", oldImage)
	w.wantNeverServed("web/Api", badImage)
}

func TestAnUnselectedGroupOnTheSameAliasBlocksItsStack(t *testing.T) {
	w := story(t, "stacks: {web: {template: two-groups.yaml, parameters: {ApiImage: /golden/web}}}", prod("select: {groups: [front]}"))
	w.publish(newImage)
	w.runTo("00:30")
	w.wantPhase("web", blocked, "ApiImage")
	w.runTo("02:00")
	w.wantUntouched("web")
	w.wantOn("web/Api", oldImage)
}

// outside is scenario text for a group of that name, on a version of the launch template that the stack web owns.
func outside(version string) string {
	return "{stacks: {web: {template: no-group}}, groups: {outside: {launch_template: web, desired: 3, version: '" + version +
		"'}}, policies: {prod: {select: {groups: [outside]}}}}"
}

func TestAGroupOutsideItsStackFollowsOnLatest(t *testing.T) {
	w := story(t, outside("$Latest"))
	w.publish(badImage)
	w.runTo("01:45")
	w.wantPhase("web", rolledBack, badImage)
	w.wantOn("outside", oldImage)
	w.wantNeverServed("outside", badImage)
	w.publish(newerImage)
	w.runTo("03:00")
	w.wantPhase("web", current)
	w.wantOn("outside", newerImage)
}

func TestAGroupOutsideItsStackThatWouldNotFollowIsBlocked(t *testing.T) {
	each(t, map[string]string{"default": "$Default", "numbered": "1"}, func(t *testing.T, version string) {
		w := newWorld(t, outside(version))
		w.wantPhase("web", blocked, "outside", "$Latest")
		w.publish(newImage)
		w.runTo("02:00")
		want(w, "updates", w.updatesByAmiroll("web"), 0)
	})
}

func TestAnUnselectedGroupOnTheStacksLatestVersionBlocksIt(t *testing.T) {
	w := story(t, outside("$Latest"), "groups: {bystander: {launch_template: web}}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantPhase("web", blocked, "bystander")
	w.wantOn("bystander", oldImage)
}

func TestAGroupStraightOnAnAliasFollowsItInTheWindow(t *testing.T) {
	w := story(t, loneOnAlias)
	w.wantWarning("web", "follows-only")
	w.publish(newImage)
	w.runTo("00:59")
	w.wantLaunched("web", 0)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 3)
	w.wantEvents("web", "started", "finished")
}

func TestAGroupStraightOnAnAliasCannotGoBackUntilTheAliasDoes(t *testing.T) {
	w := story(t, loneOnAlias)
	w.publish(badImage)
	w.runTo("02:00")
	w.wantPhase("web", failed, alias, oldImage, "new instances boot "+badImage)
	w.wantNeverServed("web", badImage)
	want(w, "in service", w.tally("web").InService[oldImage], 3)
	w.wantParameter(alias, badImage)
	w.publish(oldImage)
	w.runTo("02:30")
	w.wantCurrent("web", oldImage)
}

func TestAGroupStraightOnAnAliasTakesAMendAfterFailing(t *testing.T) {
	w := story(t, loneOnAlias)
	w.publish(badImage)
	w.runTo("04:30")
	w.publish(newerImage)
	w.runTo("05:00")
	w.wantPhase("web", waiting)
	w.runTo("08:00")
	w.wantCurrent("web", newerImage)
}

const empty = "stacks: {web: {parameters: {Size: '0'}}}"

func TestAnEmptyGroupMovesWithoutALaunchAndProvesNothing(t *testing.T) {
	w := story(t, onAlias, empty, prod("publish_to: /proved/web"))
	w.wantWarning("web", "needs-inline-hook")
	w.publish(badImage)
	w.runTo("02:00")
	w.wantCurrent("web", badImage)
	w.wantLaunched("web", 0)
	w.wantParameter("/proved/web", "")
}

func TestAnEmptyGroupsInlineHookKeepsABadImageOutOfService(t *testing.T) {
	w := story(t, web("inline"), empty)
	w.publish(badImage)
	w.runTo("01:05")
	w.do("set_capacity: {stack: web, desired: 2}")
	w.runTo("02:30")
	w.wantNeverServed("web", badImage)
	w.wantRolledBack("web", badImage)
}

func TestAGroupOfOneKeepsItsInstanceUntilTheNextServes(t *testing.T) {
	w := story(t, onAlias, "stacks: {web: {parameters: {Size: '1'}}}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	want(w, "the fewest in service", w.tally("web").MinInService, 1)
}
