<?xml version="1.0" encoding="UTF-8"?>
<!-- The obstacle avoider of main.btc, for Groot2. Both pass the same tests. -->
<root BTCPP_format="4" main_tree_to_execute="Main">
    <BehaviorTree ID="Main">
        <Sequence>
            <RunOnce>
                <Script code="near := 500; aside := 300"/>
            </RunOnce>
            <ReactiveFallback>
                <Sequence name="avoid">
                    <ScriptCondition code="front &lt; near || portside &lt; aside || starboard &lt; aside"/>
                    <Script code="clockwise := portside &lt; starboard"/>
                    <Fallback>
                        <Timeout msec="3000">
                            <SubTree ID="TurnAway" clockwise="{clockwise}"/>
                        </Timeout>
                        <SubTree ID="BackOut"/>
                    </Fallback>
                </Sequence>
                <SubTree ID="Cruise"/>
            </ReactiveFallback>
        </Sequence>
    </BehaviorTree>

    <BehaviorTree ID="TurnAway">
        <ReactiveFallback>
            <ScriptCondition code="front &gt; @near + 50 &amp;&amp; portside &gt; @aside + 20 &amp;&amp; starboard &gt; @aside + 20"/>
            <IfThenElse>
                <ScriptCondition code="clockwise"/>
                <Drive left="35" right="-35"/>
                <Drive left="-35" right="35"/>
            </IfThenElse>
        </ReactiveFallback>
    </BehaviorTree>

    <BehaviorTree ID="Cruise">
        <Sequence>
            <Script code="before := front"/>
            <Drive left="60" right="60" ms="2000"/>
            <Precondition if="front &lt; 2000 &amp;&amp; -15 &lt; front - before &lt; 15" else="SUCCESS">
                <SubTree ID="BackOut"/>
            </Precondition>
        </Sequence>
    </BehaviorTree>

    <BehaviorTree ID="BackOut">
        <Sequence>
            <Log text="stuck"/>
            <Drive left="-50" right="-50" ms="400"/>
            <Drive left="50" right="-50" ms="600"/>
        </Sequence>
    </BehaviorTree>

    <TreeNodesModel>
        <SubTree ID="TurnAway">
            <input_port name="clockwise" type="bool"/>
        </SubTree>
        <Action ID="Drive">
            <input_port name="left" type="int"/>
            <input_port name="right" type="int"/>
            <input_port name="ms" type="int"/>
        </Action>
        <Action ID="Log">
            <input_port name="text" type="std::string"/>
        </Action>
    </TreeNodesModel>
</root>
