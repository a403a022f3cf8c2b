version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  use:
    - FILE
  # 1.1.0 had none of these options, and buf counts adding one as a change. Delete this once 1.2.0 is released.
  ignore_only:
    FILE_SAME_GO_PACKAGE: [proto/referee/v1]
    FILE_SAME_JAVA_MULTIPLE_FILES: [proto/referee/v1]
    FILE_SAME_JAVA_OUTER_CLASSNAME: [proto/referee/v1]
    FILE_SAME_JAVA_PACKAGE: [proto/referee/v1]
