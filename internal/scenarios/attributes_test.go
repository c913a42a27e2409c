package scenarios

import "testing"

// The module does not grant this, and the sandbox's roles have all that is not denied.
const withoutSecretReads = "deny: {actions: ['secretsmanager:DescribeSecret']}"

func TestAnAttributeThatCannotBeReadBlocksBeforeItWedgesTheStack(t *testing.T) {
	w := story(t, web("secret-id"))
	w.do(withoutSecretReads)
	w.wantWarning("web", "unreadable-attribute", "would block")
	w.publish(newImage)
	w.runTo("00:30")
	w.wantPhase("web", blocked, "unreadable-attribute", "Key.Id", "service role", "secretsmanager:DescribeSecret", "attribute_reads")
	w.runTo("02:00")
	w.wantUntouched("web")
	w.wantEvents("web", "blocked")
}

func TestAnAcceptedAttributeThatIsNotGrantedFailsTheUpdateAndItsRollback(t *testing.T) {
	w := story(t, web("secret-id"), prod("accept: [unreadable-attribute]"))
	w.do(withoutSecretReads)
	w.publish(newImage)
	w.runTo("02:00")
	want(w, "the stack's status", w.Stacks.Stack("web").Status, "UPDATE_ROLLBACK_FAILED")
	w.wantPhase("web", failed, "secretsmanager:DescribeSecret", "continue-update-rollback")
	w.wantQuarantined()
}

func TestAStackWhoseAttributesCanBeReadRolls(t *testing.T) {
	each(t, map[string]struct{ text, step string }{
		"granted by the module": {web("log-group-arn"), withoutSecretReads},
		"by its service role":   {"stacks: {web: {template: secret-id, role: 'arn:aws:iam::123456789012:role/deployer'}}", withoutSecretReads},
		"granted and accepted":  {"{" + web("secret-id") + ", " + prod("accept: [unreadable-attribute]") + "}", ""},
	}, func(t *testing.T, c struct{ text, step string }) {
		w := newWorld(t, c.text)
		if c.step != "" {
			w.do("%s", c.step)
		}
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
	})
}
