package scenarios

import (
	"os"
	"testing"
	"time"
)

// Two accounts play the policies of the example. The share is this test, which copies the parameter across only if SSM would.
func TestProductionTakesOnlyWhatStagingInAnotherAccountHasProved(t *testing.T) {
	t.Parallel()
	const proved, shared = "/proved/web", "arn:aws:ssm:us-east-1:111122223333:parameter/proved/web"
	text, err := os.ReadFile("../../terraform/examples/promotion/policies.yml")
	if err != nil {
		t.Fatal(err)
	}
	example := &world{t: t}
	policies := example.decode(string(text))
	policies["production"].(object)["alias"] = shared
	install := func(name string, more ...string) *world {
		return newWorld(t, append(more, several("web"), string(example.encode(object{"policies": object{name: policies[name]}})))...)
	}
	staging, production := install("staging"), install("production", `parameters: {"`+shared+`": ami-old}`)
	staging.Parameters.Set(proved, oldImage, "aws:ec2:image")
	staging.Parameters.MakeAdvanced(proved)
	runBothTo := func(days int) {
		for staging.World.Now().Before(start.AddDate(0, 0, days)) {
			staging.RunFor(6 * time.Hour)
			value, shareable := staging.Parameters.Shared(proved)
			if !shareable {
				t.Fatal("the parameter can no longer be shared")
			}
			production.Parameters.Set(shared, value, "")
			production.RunFor(6 * time.Hour)
		}
	}

	staging.publish(badImage)
	runBothTo(7)
	staging.wantPhase("web", rolledBack)
	production.wantPhase("web", current)
	production.wantOn("web", oldImage)

	staging.publish(newImage)
	runBothTo(10)
	staging.wantOn("web", newImage)
	production.wantPhase("web", waiting)
	runBothTo(14)
	production.wantPhase("web", current)
	production.wantOn("web", newImage)
}
