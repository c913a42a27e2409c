package scenarios

import (
	"strings"
	"testing"
	"time"
)

// These stories begin where a rollback cannot finish.

func TestARollbackWhoseUpdateFailedIsTakenUpAgain(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runUntilPhase("web", refreshing)
	w.do("deny: {actions: ['ec2:CreateLaunchTemplateVersion'], for: 30m}")
	w.runUntilPhase("web", failed)
	w.RunFor(time.Hour)
	w.wantPhase("web", rolledBack, badImage)
	w.wantOn("web", oldImage)
}

func TestARollbackWhoseUpdateKeepsFailingIsGivenUp(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runUntilPhase("web", refreshing)
	w.do("deny: {actions: ['ec2:CreateLaunchTemplateVersion'], for: 20h}")
	w.runTo("12:00")
	w.wantPhase("web", failed, "amiroll rollback")
	want(w, "updates, one of them forward", w.updatesByAmiroll("web"), 4)
}

func TestEachFailureIsToldOfWhereADeployBroughtTheFirstImage(t *testing.T) {
	w := story(t, onAlias)
	w.publish(worseImage)
	w.RunFor(10 * time.Minute)
	w.publish(badImage)
	w.do("update_stack: {name: web, tags: {build: '1'}}")
	w.RunFor(10 * time.Minute)
	w.do("set_image: {id: ami-old, state: deregistered}")
	w.runTo("03:00")
	w.wantPhase("web", failed, worseImage)
	w.wantEvents("web", "outside-change", "started", "failed", "started", "failed")
}

func TestAWorkloadThatCannotLeaveAFailedImageDoesNotVouchForIt(t *testing.T) {
	w := story(t, neverServes, web("balanced-rolling"), "stacks: {web: {parameters: {Size: '8'}}, api: {template: balanced}}")
	w.publish(newImage)
	w.do("update_stack: {name: web, tags: {build: '1'}}")
	w.RunFor(20 * time.Minute)
	w.do("set_image: {id: ami-old, state: deregistered}")
	w.runTo("09:00")
	for _, name := range []string{"web", "api"} {
		status := w.wantPhase(name, failed)
		want(w, name+" is let off as others run it", strings.Contains(status.Reason, "other workloads run it"), false)
	}
	want(w, "attempts in api", len(w.told("api", "started")), 1)
}

func TestAFixedAliasIsFollowedWhereABarredImageHasLeftNoHealthyTarget(t *testing.T) {
	w := story(t, loneOnAlias, "groups: {web: {target_groups: [web]}}", "images: {ami-new: {serves_for: 30m}}", prod("bake: 1h"))
	w.publish(newImage)
	w.runTo("05:00")
	w.wantPhase("web", failed, "follows-only")
	w.publish(newerImage)
	w.runTo("09:50")
	w.wantCurrent("web", newerImage)
}
