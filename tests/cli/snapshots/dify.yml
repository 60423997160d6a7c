kind: 'app'
version: '0.7.0'
app:
  name: 'Check pages'
  mode: 'workflow'
  description: 'Exported from Tenon'
workflow:
  environment_variables: []
  features: {}
  graph:
    nodes:
    - id: 'start'
      type: 'custom'
      position:
        x: 30
        "y": 70
      data:
        variables:
        - variable: 'pages'
          label: 'pages'
          type: 'json_object'
          required: true
          default: null
          options: []
        type: 'start'
        title: 'start'
    - id: 'n1'
      type: 'custom'
      position:
        x: 330
        "y": 70
      data:
        iterator_selector:
        - 'start'
        - 'pages'
        - 'value'
        error_handle_mode: 'terminated'
        is_parallel: false
        flatten_output: false
        start_node_id: 'n2'
        type: 'iteration'
        title: 'each'
        output_selector:
        - 'n9'
        - 'output'
      width: 2400
      height: 420
    - id: 'n2'
      type: 'custom-iteration-start'
      position:
        x: 30
        "y": 70
      data:
        type: 'iteration-start'
        title: ''
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n3'
      type: 'custom'
      position:
        x: 330
        "y": 70
      data:
        template: '{{ ("https://example.com/" + (n1_item | urlencode | replace("/", "%2F"))) }}'
        variables:
        - variable: 'n1_item'
          value_selector:
          - 'n1'
          - 'item'
        type: 'template-transform'
        title: 'get: address'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n4'
      type: 'custom'
      position:
        x: 630
        "y": 70
      data:
        method: 'get'
        url: '{{#n3.output#}}'
        authorization:
          type: 'no-auth'
        headers: ''
        params: ''
        body:
          type: 'none'
          data: []
        retry_config:
          retry_enabled: false
          max_retries: 2
          retry_interval: 500
        type: 'http-request'
        title: 'get'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n5'
      type: 'custom'
      position:
        x: 930
        "y": 70
      data:
        template: '{{ "case1" if (n4_status_code == 200) else "false" }}'
        variables:
        - variable: 'n4_status_code'
          value_selector:
          - 'n4'
          - 'status_code'
        type: 'template-transform'
        title: 'check: decide'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n6'
      type: 'custom'
      position:
        x: 1230
        "y": 70
      data:
        cases:
        - id: 'case1'
          case_id: 'case1'
          logical_operator: 'and'
          conditions:
          - id: 'case1'
            variable_selector:
            - 'n5'
            - 'output'
            varType: 'string'
            comparison_operator: 'is'
            value: 'case1'
        type: 'if-else'
        title: 'check'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n7'
      type: 'custom'
      position:
        x: 1530
        "y": 70
      data:
        template: '{{ (n1_item + " is up") }}'
        variables:
        - variable: 'n1_item'
          value_selector:
          - 'n1'
          - 'item'
        type: 'template-transform'
        title: 'up'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n8'
      type: 'custom'
      position:
        x: 1830
        "y": 210
      data:
        template: '{{ "down" }}'
        variables: []
        type: 'template-transform'
        title: 'down'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n9'
      type: 'custom'
      position:
        x: 2130
        "y": 70
      data:
        output_type: 'any'
        variables:
        - - 'n7'
          - 'output'
        - - 'n8'
          - 'output'
        type: 'variable-aggregator'
        title: 'check: result'
        isInIteration: true
        iteration_id: 'n1'
      parentId: 'n1'
    - id: 'n10'
      type: 'custom'
      position:
        x: 3030
        "y": 70
      data:
        outputs:
        - variable: 'results'
          value_selector:
          - 'n1'
          - 'output'
        type: 'end'
        title: 'end'
    edges:
    - id: 'start-source-n1'
      type: 'custom'
      source: 'start'
      sourceHandle: 'source'
      target: 'n1'
      targetHandle: 'target'
      data: {}
    - id: 'n2-source-n3'
      type: 'custom'
      source: 'n2'
      sourceHandle: 'source'
      target: 'n3'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n3-source-n4'
      type: 'custom'
      source: 'n3'
      sourceHandle: 'source'
      target: 'n4'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n4-source-n5'
      type: 'custom'
      source: 'n4'
      sourceHandle: 'source'
      target: 'n5'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n5-source-n6'
      type: 'custom'
      source: 'n5'
      sourceHandle: 'source'
      target: 'n6'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n6-case1-n7'
      type: 'custom'
      source: 'n6'
      sourceHandle: 'case1'
      target: 'n7'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n6-false-n8'
      type: 'custom'
      source: 'n6'
      sourceHandle: 'false'
      target: 'n8'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n7-source-n9'
      type: 'custom'
      source: 'n7'
      sourceHandle: 'source'
      target: 'n9'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n8-source-n9'
      type: 'custom'
      source: 'n8'
      sourceHandle: 'source'
      target: 'n9'
      targetHandle: 'target'
      data:
        isInIteration: true
        iteration_id: 'n1'
    - id: 'n1-source-n10'
      type: 'custom'
      source: 'n1'
      sourceHandle: 'source'
      target: 'n10'
      targetHandle: 'target'
      data: {}
