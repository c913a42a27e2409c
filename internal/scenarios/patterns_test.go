package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/amiroll/amiroll/internal/api"
)

const (
	pattern    = `image: {owners: ["111122223333"], name: "shop-*"}`
	byPattern  = "policies: {prod: {edit_launch_templates: true, " + pattern + "}}"
	x86Pattern = "image:111122223333:shop-*:x86_64"
)

// vendor makes an image one of the pattern's, with more of an image's keys. It is created at the clock's time, if one is given.
func vendor(image, clock, more string) string {
	if clock != "" {
		more = fmt.Sprintf("created: %q, %s", at(clock).Format(time.RFC3339), more)
	}
	return fmt.Sprintf(`images: {%s: {owner: "111122223333", name: shop-%s, %s}}`, image, strings.TrimPrefix(image, "ami-"), more)
}

var oldOfVendor = vendor(oldImage, "", "")

func TestAPatternMovesEveryKindOfWorkloadAndNeverToAStrangersImage(t *testing.T) {
	w := story(t, byPattern, oldOfVendor, vendor(newImage, "00:20", ""),
		`images: {ami-newer: {owner: "444455556666", name: shop-99, created: "2027-01-04T00:30:00Z"}}
stacks: {web: {template: plain}, by-id: {template: id}}
parameters: {/amiroll/pins/pinned/_image: ami-old}
groups: {api: {image: ami-old}, pinned: {image: "resolve:ssm:/amiroll/pins/pinned/_image"}}`)
	w.wantPhase("api", current)
	w.runTo("03:00")
	for _, workload := range []string{"web", "by-id", "api", "pinned"} {
		w.wantCurrent(workload, newImage)
		want(w, "the alias of "+workload, w.status(workload).Images[0].Alias, x86Pattern)
	}
}

func TestEachLaunchTemplateTakesTheNewestThatFits(t *testing.T) {
	w := story(t, byPattern, oldOfVendor, vendor(oldArmImage, "", ""), vendor(newImage, "00:20", ""), vendor(newArmImage, "00:25", ""),
		vendor(newerImage, "00:30", "windows: true"),
		plainGroup("1", "overrides: [{instance_type: t2.small}, {instance_type: m6g.large, template_image: ami-old-arm}]"),
		vendor("ami-0000000d", "", "windows: true"), "groups: {desktop: {image: ami-0000000d}}")
	w.runTo("02:30")
	w.wantCurrent("desktop", newerImage)
	w.wantPhase("api", current)
	w.wantOn("api", newImage, newArmImage)
}

func TestAPatternOfWindowsImagesIsOneAlias(t *testing.T) {
	w := story(t, byPattern, vendor(oldImage, "", "windows: true"), vendor(newImage, "00:20", "windows: true"), plainGroup("1", ""))
	w.runTo("02:00")
	w.wantCurrent("api", newImage)
	want(w, "the alias", w.status("api").Images[0].Alias, x86Pattern)
}

func TestANewImageThatDoesNotFitIsPassedOverAndTold(t *testing.T) {
	w := story(t, byPattern, oldOfVendor, vendor(newImage, "", ""), vendor(newerImage, "", "root_size: 30"), plainGroup("1", "volumes: {/dev/xvda: 20}"))
	w.runTo("02:30")
	w.wantOn("api", newImage)
	w.wantPhase("api", blocked, "volume-too-small", newerImage)
}

func TestOnePagedListingServesAllWhoUseAPattern(t *testing.T) {
	text := []string{byPattern, oldOfVendor, vendor(oldArmImage, "", ""), "groups: {arm: {image: ami-old-arm, instance_type: m6g.large}}"}
	for i := range 12 {
		text = append(text, fmt.Sprintf("groups: {api-%d: {image: ami-old}}", i))
	}
	for i := range 1200 {
		// The newest is on the second page.
		text = append(text, fmt.Sprintf(`images: {ami-%08d: {owner: "111122223333", name: shop-%[1]d, created: "2026-01-01T00:00:00Z"}}`, 10000+i))
	}
	w := story(t, append(text, vendor("ami-ffffffff", "00:32", ""))...)
	w.runTo("00:21")
	listings := 0
	w.Gateway.Permit = func(_, _ string, input any) error {
		if listing, ok := input.(*ec2.DescribeImagesInput); ok && len(listing.Owners) > 0 {
			listings++
		}
		return nil
	}
	w.runTo("00:26")
	want(w, "calls to list the pattern in one survey", listings, 2)
	w.runTo("00:40")
	want(w, "the target", w.status("api-0").Target, "ami-ffffffff")
}

func TestAnImageThatIsNoLongerOffered(t *testing.T) {
	each(t, map[string][2]string{
		"deregistered":        {"", "set_image: {id: ami-newer, state: deregistered}"},
		"deprecated":          {`deprecated: "2027-01-04T00:20:00Z"`, ""},
		"our own, deprecated": {`deprecated: "2027-01-04T00:20:00Z"`, "own"},
	}, func(t *testing.T, how [2]string) {
		text := []string{byPattern, oldOfVendor, vendor(newImage, "", ""), vendor(newerImage, "", how[0]), plainGroup("1", "")}
		if how[1] == "own" {
			text = append(text, prod(`image: {owners: [self, "111122223333"]}`), `images: {ami-newer: {owner: "123456789012"}}`)
		}
		w := newWorld(t, text...)
		want(w, "the target", w.status("api").Target, newerImage)
		if strings.HasPrefix(how[1], "set_image") {
			w.do("%s", how[1])
		}
		w.runTo("02:30")
		w.wantCurrent("api", newImage)
		w.wantNeverServed("api", newerImage)
	})
}

func TestAMinimumAgeFallsBackOnWhatIsStillOffered(t *testing.T) {
	each(t, map[string][2]string{"offered": {"", newImage}, "deprecated": {`deprecated: "2027-01-04T00:20:00Z"`, oldImage}}, func(t *testing.T, c [2]string) {
		w := newWorld(t, byPattern, prod("min_image_age: 5h"), oldOfVendor, vendor(newImage, "", c[0]), vendor(newerImage, "00:00", ""), plainGroup("1", ""))
		w.runTo("04:00")
		w.wantOn("api", c[1])
		w.wantPhase("api", waiting, "too-young", newerImage)
		w.runTo("08:00")
		w.wantCurrent("api", newerImage)
	})
}

func TestWavesQuarantineDeadlinesAndPublishingByPattern(t *testing.T) {
	const rules = "edit_launch_templates: true, deadline: 3h, " + pattern
	w := story(t, oldOfVendor, vendor(newImage, "00:20", ""), vendor(badImage, "05:00", ""), fmt.Sprintf(`
groups: {one: {image: ami-old}, two: {image: ami-old}, api: {image: ami-old}}
policies:
  staging: {select: {groups: [one, two]}, publish_to: /proved/shop, %s}
  prod: {select: {groups: [api]}, after: [staging], %[1]s}`, rules))
	w.runTo("01:05")
	w.wantPhase("api", waiting, "unproved")
	w.runTo("04:00")
	w.wantCurrent("api", newImage)
	w.wantParameter("/proved/shop", newImage)
	w.runTo("10:00")
	w.wantQuarantined(badImage)
	w.wantLaunched("api", 1)
	w.wantParameter("/proved/shop", newImage)
	w.wantBetween("overdue", w.firstTold("api", "overdue"), at("08:00"), at("08:12"))
}

func TestRequestsReachAPatternByItsAliasOrItsName(t *testing.T) {
	each(t, map[string]string{"alias": x86Pattern, "name": "shop-*"}, func(t *testing.T, word string) {
		w := newWorld(t, byPattern, oldOfVendor, vendor(newImage, "", ""), plainGroup("1", "}, other: {image: ami-old"),
			prod("overrides: {other: {alias: /golden/api}}"), "parameters: {/golden/api: ami-new}")
		id := w.order(fmt.Sprintf("action: refresh, aliases: [%q]", word))
		w.runTo("00:55")
		w.wantCurrent("api", newImage)
		w.wantOutcome(id, "done")
		w.wantUntouched("other")
		want(w, "workloads listed", len(ask[api.Status](w, fmt.Sprintf("{action: status, aliases: [%q]}", word)).Workloads), 1)
	})
}

func TestAnOverrideFollowsAPatternByATag(t *testing.T) {
	const tagged = `tags: {"ec2:SharedTag/tested": "yes, all"}`
	w := story(t, oldOfVendor, vendor(newImage, "", tagged), vendor(newerImage, "", ""), plainGroup("1", ""),
		prod(`alias: /golden/web, overrides: {api: {edit_launch_templates: true, image: {owners: ["111122223333"], name: "shop-*", `+tagged+"}}}"))
	w.runTo("02:00")
	w.wantCurrent("api", newImage)
}

func TestAPatternThatMatchesNothingYet(t *testing.T) {
	w := story(t, byPattern, vendor(newImage, "00:30", ""), plainGroup("1", ""))
	w.wantPhase("api", blocked, "no-image-matches", "shop-*", "x86_64", "111122223333")
	w.runTo("02:00")
	w.wantCurrent("api", newImage)
}

func TestADeprecationMovesNothingToAnOlderImage(t *testing.T) {
	each(t, map[string][2]string{
		"before the install": {"2027-01-03T00:00:00Z", "ami-new"},
		"while it bakes":     {"2027-01-04T01:12:00Z", "ami-old"},
		"afterwards":         {"2027-01-04T02:30:00Z", "ami-old"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, byPattern, prod("publish_to: /proved/shop, deadline: 4h"), oldOfVendor, vendor(newImage, "", fmt.Sprintf("deprecated: %q", c[0])),
			vendor(newerImage, "10:00", ""), "groups: {api: {image: "+c[1]+"}}")
		w.runTo("08:00")
		w.order("action: refresh, all: true")
		w.runTo("09:30")
		w.wantCurrent("api", newImage)
		w.wantWarning("api", "image-deprecated", newImage)
		want(w, "violations", len(w.Report().Violations), 0)
		if strings.HasSuffix(t.Name(), "afterwards") {
			w.wantParameter("/proved/shop", newImage)
		}
		w.runTo("16:00")
		w.wantCurrent("api", newerImage)
		w.wantParameter("/proved/shop", newerImage)
	})
}

func TestNoProofIsForecastOfAnImageThatTheEarlierWaveHasPassed(t *testing.T) {
	w := story(t, "groups: {canary: {image: ami-newer}, main: {image: ami-old}}", oldOfVendor, vendor(newImage, "", ""),
		vendor(newerImage, "", `deprecated: "2027-01-04T00:12:00Z"`),
		"policies: {early: {select: {groups: [canary]}, edit_launch_templates: true, "+pattern+"}, late: {select: {groups: [main]}, after: [early], edit_launch_templates: true, "+pattern+"}}")
	w.runTo("00:55")
	w.wantStalled("main", "canary", newImage)
}

func TestTheReportOwesAPatchForAnImageThatWasFoundWithTheOneThatRuns(t *testing.T) {
	w := story(t, byPattern, oldOfVendor, vendor(newImage, "", ""), "groups: {api: {image: ami-old}}")
	patches := ask[api.Report](w, "{action: report}").Patches
	if want(w, "patches", len(patches), 1); len(patches) == 1 {
		want(w, "the image", patches[0].Image, newImage)
		want(w, "its state", patches[0].State, api.PatchOpen)
	}
	w.runTo("03:00")
	for _, patch := range ask[api.Report](w, "{action: report}").Patches {
		want(w, "a patch's being open", patch.Patched == nil, false)
	}
}

func TestAWorkloadThatIsEnrolledOnADeprecatedImageComesToRest(t *testing.T) {
	rules := "edit_launch_templates: true, " + pattern
	w := story(t, "groups: {api: {image: ami-old}, late: {image: ami-new}}", oldOfVendor, vendor(newImage, "00:20", `deprecated: "2027-01-04T03:00:00Z"`),
		"policies: {prod: {select: {groups: [api]}, "+rules+"}}")
	w.runTo("04:00")
	w.do("set_policy: {name: prod, policy: {select: {groups: [api, late]}, %s}}", rules)
	w.runTo("06:00")
	before := w.calls("dynamodb:PutItem")
	w.runTo("10:00")
	want(w, "writes in four idle hours", w.calls("dynamodb:PutItem")-before, 0)
}
