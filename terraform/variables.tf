variable "policies" {
  description = "Policies by name: which stacks and groups to keep current, in which windows, and how to gate their boots. See docs/policy.md."
  # An object type would silently drop a misspelt key, so modules/policies checks every key and type instead.
  type     = any
  nullable = false
}

variable "name_prefix" {
  description = "Starts the name of every resource. Changing it replaces the install and starts an empty table."
  type        = string
  default     = "amiroll"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{1,30}[a-z0-9]$", var.name_prefix))
    error_message = "Use 3 to 32 lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen, such as \"amiroll\"."
  }

  validation {
    condition     = !can(regex("^(aws|amazon|amzn)", var.name_prefix))
    error_message = "SSM reserves document names that start with aws, amazon or amzn. Start the prefix with something else."
  }
}

variable "tags" {
  description = "Tags for every resource that takes them."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "pass_roles" {
  description = "ARNs of the roles in the selected groups' instance profiles. AWS checks that whoever updates or refreshes a group may pass its role."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for arn in var.pass_roles : can(regex("^arn:[a-z-]+:iam::[0-9]{12}:role/[^*]", arn))])
    error_message = "Give role ARNs, such as \"arn:aws:iam::123456789012:role/web\", not names or instance profiles. A * may stand for part of a name (role/web-*), but not for all of it."
  }
}

variable "also_writable" {
  description = "Stacks and groups that a rollout must change although no policy names or tags them: the stack that owns a selected group's launch template, or a group outside the selected stack that feeds it. Under edit_launch_templates, also the ids of launch templates that lack the policy's select.tags. This grants permission and selects nothing. * is a wildcard."
  type        = map(list(string))
  default     = {}
  nullable    = false

  validation {
    condition     = length(setsubtract(keys(var.also_writable), ["stacks", "groups", "launch_templates"])) == 0
    error_message = "The only keys are stacks, groups and launch_templates, as in { stacks = [\"web\"], groups = [\"api\"] }."
  }

  validation {
    condition     = alltrue([for name in flatten(values(var.also_writable)) : can(regex("^[^:]+$", name))])
    error_message = "Give names, such as \"web\" or \"web-*\", not ARNs or empty strings."
  }

  validation {
    condition     = alltrue([for id in lookup(var.also_writable, "launch_templates", []) : can(regex("^(lt-[0-9a-f]+|\\*)$", id))])
    error_message = "IAM knows a launch template only by its id. Give ids, such as aws_launch_template.api.id, or \"*\" for all."
  }
}

variable "stacks_without_service_role" {
  description = "Lets CloudFormation update launch templates and groups with the roller's permissions, as it must for a stack that has no service role. Set it to false if every selected stack has one."
  type        = bool
  default     = true
  nullable    = false
}

variable "template_locations" {
  description = "Where the templates of nested stacks and AWS::Include are, as BUCKET or BUCKET/FOLDER: all that CloudFormation may read from S3 as the roller. * is a wildcard. Set it to [] if there are none."
  type        = list(string)
  default     = ["*"]
  nullable    = false

  validation {
    condition     = alltrue([for location in var.template_locations : can(regex("^[a-z0-9*][a-z0-9.*-]*(/[^$]*)?$", location))])
    error_message = "Give a bucket's name, with or without a folder, such as \"cdk-*-assets-*\" or \"artifacts/templates\", not a URL or an ARN."
  }
}

variable "policies_per_role" {
  description = "How many managed policies the module may attach to a role: the account's IAM quota, less any that you attach yourself."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = contains(range(1, 101), var.policies_per_role)
    error_message = "Give a whole number from 1 to 100. IAM's default quota is 10."
  }
}

variable "roller_memory_mb" {
  description = "The roller's memory. control, whose plan reads the same fleet, gets as much, and at least 512."
  type        = number
  default     = 512
  nullable    = false

  validation {
    condition     = var.roller_memory_mb >= 128 && var.roller_memory_mb <= 10240 && floor(var.roller_memory_mb) == var.roller_memory_mb
    error_message = "Lambda takes a whole number of megabytes from 128 to 10240."
  }
}

variable "gate_concurrency" {
  description = "The most invocations of the gate at once, each with up to ten messages. By default it is half of the account's unreserved Lambda concurrency, as read at the install and at each upgrade. amiroll doctor says when to set it."
  type        = number
  default     = null

  validation {
    condition     = contains(range(2, 1001), coalesce(var.gate_concurrency, 2))
    error_message = "Lambda takes a whole number from 2 to 1000."
  }
}

variable "attribute_reads" {
  description = "More IAM actions that CloudFormation may use as the roller, to resolve a Fn::GetAtt in a stack with no service role. The risk unreadable-attribute names them. Some, such as secretsmanager:GetSecretValue, return secrets, which is why they are not granted unasked."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for action in var.attribute_reads : can(regex("^[a-z0-9-]+:(Describe|Get|List)[A-Za-z0-9*]*$", action))])
    error_message = "Give IAM actions that start with Describe, Get or List, such as \"kinesis:DescribeStreamSummary\"."
  }
}

variable "kms_key_arn" {
  description = "A customer managed key for the table, queues, topic, logs and function settings. docs/permissions.md gives the key policy that it needs."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/.+$", var.kms_key_arn))
    error_message = "Give the key's ARN, such as \"arn:aws:kms:eu-west-1:123456789012:key/1234abcd-...\", not its id or an alias."
  }
}

variable "permissions_boundary_arn" {
  description = "A permissions boundary for the module's roles."
  type        = string
  default     = null

  validation {
    condition     = var.permissions_boundary_arn == null || can(regex("^arn:[a-z-]+:iam::([0-9]{12}|aws):policy/.+$", var.permissions_boundary_arn))
    error_message = "Give a managed policy's ARN, such as \"arn:aws:iam::123456789012:policy/boundary\"."
  }
}

variable "iam_path" {
  description = "The path of the module's roles and managed policies."
  type        = string
  default     = "/"
  nullable    = false

  validation {
    condition     = can(regex("^/([A-Za-z0-9.,+@=_-]+/)*$", var.iam_path))
    error_message = "Start and end the path with a slash, as in \"/platform/\"."
  }
}

variable "log_retention_days" {
  description = "How long the functions' logs are kept; 0 for ever."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.log_retention_days)
    error_message = "CloudWatch Logs takes only 0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288 or 3653 days. Choose one of them."
  }
}

variable "create_alarms" {
  description = "Alarms for a roller that has stopped, function errors, dead letters, and overdue or failed workloads."
  type        = bool
  default     = true
  nullable    = false
}

variable "alarm_actions" {
  description = "ARNs that the alarms notify besides the module's topic."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(var.alarm_actions) <= 4 && alltrue([for arn in var.alarm_actions : startswith(arn, "arn:")])
    error_message = "Give at most four ARNs, such as your pager's SNS topic: an alarm takes five actions, and the module's topic is one."
  }
}

variable "chat" {
  description = "Set to {} for a second topic, chat_topic_arn, in the format that Amazon Q Developer takes for Slack and Teams. It gets what is at least as severe as min_severity."
  type        = object({ min_severity = optional(string, "critical") })
  default     = null

  validation {
    condition     = var.chat == null ? true : contains(["critical", "warning", "info"], var.chat.min_severity)
    error_message = "min_severity must be critical (only what needs a person), warning or info (everything)."
  }

  validation {
    condition     = var.chat == null || length(var.alarm_actions) <= 3
    error_message = "An alarm takes five actions, and with chat the module's topics are two. Give at most three alarm_actions."
  }
}

variable "metrics" {
  description = "Which CloudWatch metrics to publish: all; install, which leaves out those by policy, and zeroes that no alarm watches; or alarms, only those that the alarms watch."
  type        = string
  default     = "all"
  nullable    = false

  validation {
    condition     = contains(["all", "install", "alarms"], var.metrics)
    error_message = "metrics must be all, install or alarms."
  }

  validation {
    condition     = var.metrics != "alarms" || !var.create_dashboard
    error_message = "With metrics = \"alarms\" the dashboard would be nearly empty: set create_dashboard = false, or metrics = \"install\"."
  }
}

variable "create_dashboard" {
  description = "A CloudWatch dashboard named after the prefix."
  type        = bool
  default     = true
  nullable    = false
}

variable "delete_table_on_destroy" {
  description = "Deletes the table, with its history and quarantines, when the module is destroyed. Apply the change before you destroy."
  type        = bool
  default     = false
  nullable    = false
}

variable "use_existing_table" {
  description = "Uses the table that an earlier install with this prefix left behind, in place of creating one. It cannot be changed once the install exists."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !(var.use_existing_table && var.delete_table_on_destroy)
    error_message = "The module cannot delete a table that it did not create. Unset delete_table_on_destroy, and delete the table yourself after the destroy."
  }
}

variable "package_directory" {
  description = "A folder with roller.zip, gate.zip and control.zip, as make dist writes them. By default the module uses the zips of its release archive, or else builds them with Go."
  type        = string
  default     = null

  validation {
    condition     = var.package_directory == null || can(alltrue([for name in ["roller", "gate", "control"] : filesha1("${var.package_directory}/${name}.zip") != ""]))
    error_message = "The folder must hold roller.zip, gate.zip and control.zip. Run make dist and name its dist folder, or leave this unset."
  }
}
