# What each key of a policy may hold. It mirrors internal/policy, which alone has the defaults.
locals {
  ssm_name = "[\\w.-]+|(/[\\w.-]+)+"
  day      = 24 * 60 * 60

  policy_name = { pattern = "[a-zA-Z0-9][\\w-]{0,31}", want = "a policy name of 1 to 32 letters, digits, - and _ that starts with a letter or digit" }
  group_name  = { pattern = "[^\\s:]([^:\\pC]{0,253}[^\\s:])?", want = "an exact name, not an ARN, with no blanks around it" }
  flag        = { pattern = "true|false", want = "true or false" }
  count       = { numbers = [1, 1000], want = "a whole number from 1 to 1000" }
  any_time    = { seconds = [0, 3650 * local.day], want = "a duration up to 3650d, such as 90s, 4h, 7d or 1h30m" }
  some_time   = { seconds = [60, 3650 * local.day], want = "a duration from 1m to 3650d, such as 4h, 7d or 1d12h" }
  gate_wait   = { seconds = [30, local.day], want = "a duration from 30s to 1d, such as 30m" }
  zone        = { choices = concat([""], regexall("\\S+", file("${path.module}/zones.txt"))), want = "an IANA time zone with its capitals, such as Europe/Berlin or UTC" }
  date        = { required = true, date = true, want = "a day that exists, in quotes, such as \"2026-12-20\"" }

  # A rule with `section` is checked by that entry of the schema. `list` applies the rule to each item.
  schema = {
    policy = {
      overrides     = { section = true }
      keep_capacity = local.flag

      edit_launch_templates = local.flag
      image                 = { section = true }

      select  = { section = true }
      windows = { section = true, list = true }
      freezes = { section = true, list = true }
      refresh = { section = true }
      gate    = { section = true }
      alias = {
        pattern = "|${local.ssm_name}|arn:aws[a-z-]*:ssm:[a-z0-9-]+:\\d{12}:parameter(/[\\w.-]+)+"
        except  = "(^|:parameter)/amiroll/|^ami-([0-9a-f]{8}|[0-9a-f]{17})$"
        want    = "the name of the SSM parameter that your image pipeline writes, such as /golden/web, or the ARN of a shared one, with no version or label"
      }
      parameter = { pattern = "[a-zA-Z0-9]{0,255}", want = "the name of a template parameter (letters and digits), such as ImageId" }
      publish_to = {
        pattern = "|${local.ssm_name}"
        except  = "^/amiroll/|(?i)^/?(aws|ssm)"
        want    = "the name of an SSM parameter in this account, such as /proved/web, that does not start with /amiroll/, aws or ssm"
      }
      publish_tier    = { pattern = "default|advanced", want = "default or advanced" }
      mode            = { pattern = "roll|observe", want = "roll or observe" }
      min_image_age   = local.any_time
      max_image_age   = local.some_time
      deadline        = local.some_time
      stale_after     = local.some_time
      after           = merge(local.policy_name, { list = true })
      order           = merge(local.group_name, { list = true })
      bake            = local.any_time
      max_parallel    = local.count
      on_window_close = { pattern = "finish|stop", want = "finish or stop" }
      alarms          = { list = true, pattern = "\\S(\\PC{0,253}\\S)?", except = "^arn:", want = "a CloudWatch alarm's name, not its ARN, with no blanks around it" }
      target_health   = local.flag
      accept          = { list = true, pattern = "cannot-overlap|declared-capacity|downtime|stack-outruns-health|undrained-nodes|unreadable-attribute", want = "cannot-overlap, declared-capacity, downtime, stack-outruns-health, undrained-nodes or unreadable-attribute" }
    }
    select = {
      stacks = { list = true, pattern = "[a-zA-Z][a-zA-Z0-9-]{0,127}", want = "a stack's exact name (letters, digits and -), not a pattern or an ARN" }
      groups = merge(local.group_name, { list = true })
      except = merge(local.group_name, { list = true })
      tags   = { section = true }
    }
    image = {
      owners = { list = true, pattern = "\\d{12}|self|amazon|aws-marketplace|aws-backup-vault", want = "an account's id of 12 digits, in quotes; or self, amazon, aws-marketplace or aws-backup-vault" }
      name   = { pattern = "[^\\s^$\\pC]([^^$\\pC]{0,126}[^\\s^$\\pC])?", want = "an image's name with the wildcards * and ?, such as shop-base-*, and not a regular expression" }
      tags   = { section = true }
    }
    windows = {
      cron     = { required = true, want = "a cron expression such as \"0 2 ? * SUN *\"" }
      duration = { required = true, seconds = [60, 366 * local.day], want = "how long the window stays open, from 1m to 366d, such as 4h" }
      timezone = local.zone
    }
    freezes = {
      from     = local.date
      until    = local.date
      timezone = local.zone
      reason   = { want = "a string" }
    }
    refresh = {
      strategy         = { pattern = "launch-first|terminate-first", want = "launch-first or terminate-first" }
      min_healthy      = { numbers = [0, 100], want = "a whole number from 0 to 100" }
      max_healthy      = { numbers = [100, 200], want = "a whole number from 100 to 200" }
      checkpoints      = { list = true, numbers = [1, 100], want = "a whole number from 1 to 100" }
      checkpoint_delay = { seconds = [0, 2 * local.day], want = "a duration up to 2d, such as 5m" }
      warmup           = local.gate_wait
      monitoring_time  = { seconds = [60, 10800], want = "a duration from 1m to 3h, such as 20m" }
      protected        = { pattern = "wait|ignore|refresh", want = "wait, ignore or refresh" }
      standby          = { pattern = "wait|ignore|terminate", want = "wait, ignore or terminate" }
    }
    gate = {
      mode          = { pattern = "probe|report|off", want = "probe, report or off, in quotes" }
      hold          = { pattern = "auto|always|never", want = "auto, always or never" }
      enforce       = local.flag
      timeout       = local.gate_wait
      reach_timeout = local.gate_wait
      when_blind    = { pattern = "admit-known|abandon", want = "admit-known or abandon" }
      on_degraded   = { pattern = "admit|abandon", want = "admit or abandon" }
      max_failures  = local.count
      ready_command = { except = "\\{\\{|[^\\P{Cc}\\n\\t\\r]|\\r[^\\n]", want = "a command with no control characters and no {{, which SSM would read as one of its parameters" }
      log_tail      = local.flag
      register      = local.flag
      report_roles  = { list = true, pattern = "[\\w+=,.@-]{1,64}", want = "an IAM role's name, not its ARN" }

      on_ignored_user_data = { pattern = "abandon|ready-command", want = "abandon or ready-command" }
      tolerate_modules = {
        list    = true
        pattern = "[a-z][a-z0-9_-]{0,39}"
        except  = "^(scripts[-_]user|runcmd)$"
        want    = "a cloud-init module's name, such as package-update-upgrade-install, but not scripts-user or runcmd: add || true to a command that may fail"
      }
    }
  }

  blank_rule = { section = false, list = false, required = false, date = false, pattern = "(?s).*", except = null, choices = null, numbers = null, seconds = null, want = null }
  rules      = { for section, rules in local.schema : section => { for key, rule in rules : key => merge(local.blank_rule, rule) } }
  blank      = { for section, rules in local.schema : section => { for key in keys(rules) : key => null } }
}
